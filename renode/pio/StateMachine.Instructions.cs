using System;
using System.Buffers.Binary;
using System.Numerics;
using static Antmicro.Renode.Peripherals.RP2040.PioInstruction;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>The nine instructions (datasheet 3.4), and automatic pushes and pulls (3.5.4).</summary>
    internal sealed partial class StateMachine
    {
        private uint x, y, isr, osr;

        /// <summary>The bits shifted into the ISR and out of the OSR, up to 32.</summary>
        private int isrCount, osrCount;

        /// <summary>The writes of this cycle to the pins. A sticky machine keeps the first.</summary>
        private PinWrite written, sideSet;
        private bool isStalled, awaitsOwnFlag;

        private enum Outcome
        {
            Done,
            Jumped,

            /// <summary>It may go on at the next tick.</summary>
            Stalled,

            /// <summary>It is stalled until a FIFO, a flag or a pin changes.</summary>
            Blocked,
        }

        public uint Pc { get; private set; }

        private bool NeedsWord => settings.PullsItself && osrCount >= settings.PullThreshold;

        /// <summary>Side-set comes last, since it wins over OUT and SET (datasheet 3.5.6.1).</summary>
        public void WritePins()
        {
            if (written.Mask != 0)
            {
                engine.Write(written);
                written = settings.IsSticky ? written : default;
            }
            if (sideSet.Mask != 0)
            {
                engine.Write(sideSet);
                sideSet = default;
            }
        }

        private static uint Reverse(uint bits)
        {
            bits = (bits & 0x55555555) << 1 | bits >> 1 & 0x55555555;
            bits = (bits & 0x33333333) << 2 | bits >> 2 & 0x33333333;
            return BinaryPrimitives.ReverseEndianness((bits & 0x0F0F0F0F) << 4 | bits >> 4 & 0x0F0F0F0F);
        }

        /// <summary>Runs the instruction at the PC, or else one that OUT or MOV gave, which does not advance the PC.</summary>
        private void RunNext()
        {
            (uint address, bool isInjected) = (Pc, injected != null);
            PioInstruction instruction = injected ?? engine.Memory[address];
            injected = null;
            Outcome outcome = Execute(instruction);
            if (isStalled)
            {
                injected = isInjected ? instruction : null;
                return;
            }
            delayTicks = injected != null ? 0 : instruction.SideAndDelay & settings.DelayMask;
            if (outcome == Outcome.Done)
            {
                Pc = isInjected ? address : settings.After(address);
            }
            else if (Pc == address && !isInjected && !settings.SideSets(instruction)
                && instruction is { Operation: Kind.Jmp, Condition: JumpIf.Always or JumpIf.XCountsDown or JumpIf.YCountsDown })
            {
                spinning = instruction;
            }
        }

        /// <summary>A forced instruction has no delay. If it stalls, it takes the place of one that OUT or MOV gave (datasheet 3.5.7).</summary>
        private void RunForced(PioInstruction instruction)
        {
            awaitsOwnFlag &= isStalled || instruction.Operation != Kind.Irq;
            Outcome outcome = Execute(instruction);
            awaitsOwnFlag &= outcome != Outcome.Jumped;
            forced = isStalled ? instruction : instruction.Executes ? injected : null;
            injected = forced != null ? null : injected;
        }

        private Outcome Execute(PioInstruction instruction)
        {
            // Datasheet 3.5.1: side-set takes effect in an instruction's first cycle, whether or not that stalls.
            if (!isStalled && settings.SideSets(instruction))
            {
                sideSet = settings.Side.Write(instruction.SideAndDelay >> settings.DelayBits, settings.SideSetsDirections);
            }
            Outcome outcome = instruction.Operation switch
            {
                Kind.Jmp => Holds(instruction.Condition) ? JumpTo(instruction.Operand) : Outcome.Done,
                Kind.Wait => Wait(instruction),
                Kind.In => In(instruction),
                Kind.Out => Out(instruction),
                Kind.PushOrPull => instruction.Operand != 0 ? throw Reserved(instruction)
                    : instruction.Has(7) ? Pull(ifEmpty: instruction.Has(6), blocks: instruction.Has(5))
                    : Push(ifFull: instruction.Has(6), blocks: instruction.Has(5)),
                Kind.Mov => Mov(instruction),
                Kind.Irq => Irq(instruction),
                Kind.Set => Set(instruction),
            };
            PullIfEmpty();
            (isStalled, isAsleep) = (outcome >= Outcome.Stalled, outcome == Outcome.Blocked);
            return outcome;
        }

        private bool Holds(JumpIf condition) => condition switch
        {
            JumpIf.Always => true,
            JumpIf.XIsZero => x == 0,
            JumpIf.XCountsDown => x-- != 0,
            JumpIf.YIsZero => y == 0,
            JumpIf.YCountsDown => y-- != 0,
            JumpIf.XIsNotY => x != y,
            JumpIf.Pin => (engine.Inputs & settings.JumpPin) != 0,
            JumpIf.OsrHasBits => osrCount < settings.PullThreshold,
        };

        private Outcome JumpTo(uint address)
        {
            Pc = address % PioEngine.MemoryWords;
            return Outcome.Jumped;
        }

        private Outcome Wait(PioInstruction instruction)
        {
            bool wantsHigh = instruction.Has(7);
            if (instruction.Awaited == WaitFor.Flag)
            {
                uint flag = engine.Flags & FlagOf(instruction);
                engine.ChangeFlags(set: 0, clear: wantsHigh ? flag : 0);
                return flag != 0 == wantsHigh ? Outcome.Done : Outcome.Blocked;
            }
            uint pin = instruction.Awaited != WaitFor.Reserved ? settings.AwaitedPin(instruction) : throw Reserved(instruction);
            return (engine.Inputs & pin) != 0 == wantsHigh ? Outcome.Done : pins.AreSettled(pin) ? Outcome.Blocked : Outcome.Stalled;
        }

        private Outcome In(PioInstruction instruction)
        {
            int bits = instruction.BitCount, count = Math.Min(isrCount + bits, 32);
            bool pushes = settings.PushesItself && count >= settings.PushThreshold;
            if (pushes && Received.IsFull)
            {
                return Block(ReceiveStalled);
            }
            uint data = (instruction.InSource != From.Status ? Read(instruction.InSource, instruction) : throw Reserved(instruction)) << 32 - bits;
            (isr, isrCount) = (settings.ShiftsInRight ? (uint)((ulong)isr >> bits) | data : (uint)((ulong)isr << bits) | data >> 32 - bits, count);
            return pushes ? Push(ifFull: false, blocks: true) : Outcome.Done;
        }

        private Outcome Out(PioInstruction instruction)
        {
            // The OSR cannot be filled and shifted in one cycle. It is filled at the end of this one, if there is a word.
            if (NeedsWord)
            {
                return ToTransmit.IsEmpty ? Block(TransmitStalled) : Outcome.Stalled;
            }
            int bits = instruction.BitCount;
            uint data = (settings.ShiftsOutRight ? osr << 32 - bits : osr) >> 32 - bits;
            (osr, osrCount) = ((uint)(settings.ShiftsOutRight ? (ulong)osr >> bits : (ulong)osr << bits), Math.Min(osrCount + bits, 32));
            return Write(instruction.Destination, data, bits);
        }

        private Outcome Push(bool ifFull, bool blocks)
        {
            if (ifFull && isrCount < settings.PushThreshold)
            {
                return Outcome.Done;
            }
            if (Received.TryAdd(isr))
            {
                engine.NoteMovedWord(PioEngine.MachineCount + Number);
            }
            else if (blocks)
            {
                return Block(ReceiveStalled);
            }
            else
            {
                engine.FifoErrors |= ReceiveStalled << Number;
            }
            (isr, isrCount) = (0, 0);
            return Outcome.Done;
        }

        private Outcome Pull(bool ifEmpty, bool blocks)
        {
            // With automatic pulls, a PULL does nothing to an OSR that is full.
            if (ifEmpty && osrCount < settings.PullThreshold || settings.PullsItself && osrCount == 0)
            {
                return Outcome.Done;
            }
            if (ToTransmit.TryTake(out uint word))
            {
                engine.NoteMovedWord(Number);
            }
            else if (blocks)
            {
                return Block(TransmitStalled);
            }
            else
            {
                word = x;
            }
            (osr, osrCount) = (word, 0);
            return Outcome.Done;
        }

        private void PullIfEmpty()
        {
            if (NeedsWord && !ToTransmit.IsEmpty)
            {
                Pull(ifEmpty: false, blocks: true);
            }
        }

        private Outcome Mov(PioInstruction instruction)
        {
            uint source = Read(instruction.MovSource, instruction);
            uint data = (instruction.Operand >> 3) switch { 0 => source, 1 => ~source, 2 => Reverse(source), _ => throw Reserved(instruction) };
            if (instruction.Destination == To.MovOsr)
            {
                (osr, osrCount) = (data, 0);
                return Outcome.Done;
            }
            return Write(instruction.Destination switch { To.MovExec => To.Exec, To.Null => throw Reserved(instruction), var same => same }, data, bits: 0);
        }

        private Outcome Irq(PioInstruction instruction)
        {
            uint flag = !instruction.Has(7) ? FlagOf(instruction) : throw Reserved(instruction);
            bool clears = instruction.Has(6), waits = instruction.Has(5) && !clears;
            if (waits && awaitsOwnFlag)
            {
                awaitsOwnFlag = (engine.Flags & flag) != 0;
                return awaitsOwnFlag ? Outcome.Blocked : Outcome.Done;
            }
            engine.ChangeFlags(set: clears ? 0 : flag, clear: clears ? flag : 0);
            awaitsOwnFlag = waits;
            return waits ? Outcome.Stalled : Outcome.Done;
        }

        private Outcome Set(PioInstruction instruction)
        {
            if (instruction.Destination is To.Pins or To.PinDirections)
            {
                written = settings.Set.Write(instruction.Operand, instruction.Destination == To.PinDirections);
                return Outcome.Done;
            }
            return instruction.Destination is To.X or To.Y ? Write(instruction.Destination, instruction.Operand, bits: 0) : throw Reserved(instruction);
        }

        private uint Read(From source, PioInstruction instruction) => source switch
        {
            From.Pins => BitOperations.RotateRight(engine.Inputs, settings.InBase),
            From.X => x,
            From.Y => y,
            From.Null => 0,
            From.Reserved => throw Reserved(instruction),
            From.Status => (settings.StatusIsOfReceiver ? Received : ToTransmit).Level < settings.StatusLevel ? uint.MaxValue : 0,
            From.Isr => isr,
            From.Osr => osr,
        };

        /// <summary>If the destination is the ISR, <paramref name="bits"/> becomes its count.</summary>
        private Outcome Write(To destination, uint data, int bits)
        {
            switch (destination)
            {
                case To.Pins or To.PinDirections:
                    written = (data & settings.OutEnable) == settings.OutEnable ? settings.Out.Write(data, destination == To.PinDirections) : default;
                    break;
                case To.X: x = data; break;
                case To.Y: y = data; break;
                case To.Pc: return JumpTo(data);
                case To.Isr: (isr, isrCount) = (data, bits); break;
                case To.Exec: injected = new PioInstruction(data); break;
            }
            return Outcome.Done;
        }

        /// <summary>A relative index adds the machine's number to its low two bits.</summary>
        private uint FlagOf(PioInstruction instruction) =>
            1u << (int)(instruction.Operand & 4 | instruction.Operand + (instruction.Has(4) ? Number : 0) & 3);

        private Outcome Block(uint error)
        {
            engine.FifoErrors |= error << Number;
            return Outcome.Blocked;
        }

        private SimulationStopped Reserved(PioInstruction instruction) =>
            new($"a reserved PIO instruction is not modelled ({engine.Title} state machine {Number} met 0x{instruction.Word:x4} at address {Pc})");
    }
}
