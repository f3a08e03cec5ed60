using System;
using System.Numerics;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>A state machine's four configuration registers (datasheet 3.7), decoded once for each write.</summary>
    internal readonly struct PioSettings
    {
        /// <summary>In 256ths of a cycle.</summary>
        public readonly ulong Divisor;

        public readonly uint WrapBottom, WrapTop, StatusLevel, JumpPin, DelayMask;
        public readonly bool StatusIsOfReceiver, IsSticky, SideSetsDirections;
        public readonly bool PushesItself, PullsItself, ShiftsInRight, ShiftsOutRight, JoinsForTransmit, JoinsForReceive;
        public readonly int PushThreshold, PullThreshold, InBase, DelayBits;
        public readonly PinRange Out, Set, Side;

        /// <summary>The bit of an instruction's five, and that of OUT's data, without which no pin is written. Each is zero if there is none.</summary>
        public readonly uint SideEnable, OutEnable;

        public PioSettings(Register divider, Register execution, Register shifting, Register mapping)
        {
            Divisor = (divider.Has("INT") ? divider["INT"] : 0x10000) << 8 | divider["FRAC"];

            (WrapBottom, WrapTop, JumpPin) = (execution["WRAP_BOTTOM"], execution["WRAP_TOP"], 1u << (int)execution["JMP_PIN"]);
            (StatusLevel, StatusIsOfReceiver) = (execution["STATUS_N"], execution.Has("STATUS_SEL"));
            (IsSticky, SideSetsDirections) = (execution.Has("OUT_STICKY"), execution.Has("SIDE_PINDIR"));
            (OutEnable, SideEnable) = (execution["INLINE_OUT_EN"] << (int)execution["OUT_EN_SEL"], execution["SIDE_EN"] << 4);

            (PushesItself, PullsItself) = (shifting.Has("AUTOPUSH"), shifting.Has("AUTOPULL"));
            (ShiftsInRight, ShiftsOutRight) = (shifting.Has("IN_SHIFTDIR"), shifting.Has("OUT_SHIFTDIR"));
            (PushThreshold, PullThreshold) = ((int)(shifting["PUSH_THRESH"] - 1 & 0x1F) + 1, (int)(shifting["PULL_THRESH"] - 1 & 0x1F) + 1);
            (JoinsForTransmit, JoinsForReceive) = (shifting.Has("FJOIN_TX"), shifting.Has("FJOIN_RX"));

            uint sideBits = mapping["SIDESET_COUNT"];
            (InBase, DelayBits, DelayMask) = ((int)mapping["IN_BASE"], 5 - (int)sideBits, 0x1Fu >> (int)sideBits);
            Out = new PinRange(mapping["OUT_BASE"], mapping["OUT_COUNT"]);
            Set = new PinRange(mapping["SET_BASE"], mapping["SET_COUNT"]);
            Side = new PinRange(mapping["SIDESET_BASE"], sideBits - Math.Min(sideBits, execution["SIDE_EN"]));
        }

        /// <summary>The address that follows another when there is no jump.</summary>
        public uint After(uint address) => address == WrapTop ? WrapBottom : (address + 1) % PioEngine.MemoryWords;

        public bool SideSets(PioInstruction instruction) => Side.Mask != 0 && (instruction.SideAndDelay & SideEnable) == SideEnable;

        /// <summary>The pin that a WAIT for a GPIO or for a mapped pin reads, as a mask.</summary>
        public uint AwaitedPin(PioInstruction wait) => BitOperations.RotateLeft(1u << (int)wait.Operand, wait.Awaited == PioInstruction.WaitFor.Pin ? InBase : 0);
    }

    /// <summary>Some consecutive pins. The one after 31 is 0.</summary>
    internal readonly struct PinRange
    {
        public readonly uint Mask;
        private readonly int first;

        public PinRange(uint first, uint count) => (this.first, Mask) = ((int)first, BitOperations.RotateLeft((uint)((1ul << (int)count) - 1), (int)first));

        public PinWrite Write(uint data, bool toDirections) => new(Mask, BitOperations.RotateLeft(data, first) & Mask, toDirections);
    }

    /// <summary>New levels or directions for some pins. The default writes none.</summary>
    internal readonly struct PinWrite
    {
        public readonly uint Mask, Bits;
        public readonly bool IsOfDirections;

        public PinWrite(uint mask, uint bits, bool isOfDirections) => (Mask, Bits, IsOfDirections) = (mask, bits, isOfDirections);
    }
}
