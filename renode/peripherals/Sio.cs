using System;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>SIO (datasheet 2.3.1), as core 0 sees it: GPIO, spinlocks, the divider and the interpolators.</summary>
    public sealed unsafe class Sio : RegisterBlock
    {
        private const uint FifoHasRoom = 2;
        private const uint DividerCycles = 8;

        private readonly CoreState* state;
        private readonly ChipCounters* counters;
        private readonly Register dividend, divisor, quotient, remainder;
        private readonly PinBank[] banks;
        private uint spinlocks;
        private bool dirty;
        private ulong readyCycle;

        public Sio(Cpu cpu, UserPins userPins, FlashPins flashPins) : base("SIO")
        {
            state = cpu.Core.State;
            counters = cpu.Chip.Counters;
            Define(0x00, "CPUID").Status();

            banks = new PinBank[] { userPins, flashPins };
            DefinePins(userPins, "GPIO", ":0-29", inputOffset: 0x04, outputOffset: 0x10);
            DefinePins(flashPins, "GPIO_HI", ":0-5", inputOffset: 0x08, outputOffset: 0x30);

            Define(0x50, "FIFO_ST", "VLD RDY WOF ROE", FifoHasRoom).Command("WOF ROE").Status();
            Define(0x54, "FIFO_WR").Lacking("core 1");
            Define(0x58, "FIFO_RD").Lacking("core 1");

            Define(0x5C, "SPINLOCK_ST").Status(() => spinlocks);
            for (int index = 0; index < 32; index++)
            {
                uint bit = 1u << index;
                Define(0x100 + 4 * (uint)index, $"SPINLOCK{index}").Command().OnRead(() => Claim(bit)).OnWrite(_ => spinlocks &= ~bit);
            }

            dividend = Define(0x60, "DIV_UDIVIDEND").Obeyed().OnWrite(_ => Divide(signed: false));
            divisor = Define(0x64, "DIV_UDIVISOR").Obeyed().OnWrite(_ => Divide(signed: false));
            Define(0x68, "DIV_SDIVIDEND").Obeyed().OnRead(dividend.Read).OnWrite(value => DivideSigned(dividend, value));
            Define(0x6C, "DIV_SDIVISOR").Obeyed().OnRead(divisor.Read).OnWrite(value => DivideSigned(divisor, value));
            quotient = Define(0x70, "DIV_QUOTIENT").Obeyed().OnWrite(Restore);
            quotient.OnRead(() =>
            {
                state->Divisions += dirty ? 1u : 0;
                dirty = false;
                return Result(quotient);
            });
            remainder = Define(0x74, "DIV_REMAINDER").Obeyed().OnWrite(Restore);
            remainder.OnRead(() => Result(remainder));
            Define(0x78, "DIV_CSR", "READY DIRTY").Status(() => When(IsReady, 1) | When(dirty, 2));

            _ = new Interpolator(Registers, 0);
            _ = new Interpolator(Registers, 1);
        }

        public override long Size => 0x180;

        // A result takes eight cycles, not counting those of the write that starts it and the read that takes it.
        private bool IsReady => counters->Cycles >= readyCycle;

        public override void Reset()
        {
            base.Reset();
            (spinlocks, dirty, readyCycle) = (0, false, 0);
            Array.ForEach(banks, bank => bank.Drive(0, 0));
        }

        private void DefinePins(PinBank bank, string name, string layout, uint inputOffset, uint outputOffset)
        {
            Define(inputOffset, $"{name}_IN", layout).Status(() => bank.Inputs);
            Register outputs = WithSetClearXor(outputOffset, $"{name}_OUT", layout), enables = WithSetClearXor(outputOffset + 0x10, $"{name}_OE", layout);
            outputs.OnWrite(value => bank.Drive(value, enables.Value));
            enables.OnWrite(value => bank.Drive(outputs.Value, value));
        }

        private Register WithSetClearXor(uint offset, string name, string layout)
        {
            Register register = Define(offset, name, layout).Obeyed();
            Define(offset + 0x4, $"{name}_SET", layout).Command().OnWrite(bits => register.Write(bits, WriteMode.Set));
            Define(offset + 0x8, $"{name}_CLR", layout).Command().OnWrite(bits => register.Write(bits, WriteMode.Clear));
            Define(offset + 0xC, $"{name}_XOR", layout).Command().OnWrite(bits => register.Write(bits, WriteMode.Xor));
            return register;
        }

        private uint Claim(uint bit)
        {
            uint won = bit & ~spinlocks;
            spinlocks |= bit;
            return won;
        }

        private void DivideSigned(Register operand, uint value)
        {
            operand.Value = value;
            Divide(signed: true);
        }

        // Division by zero gives what the SDK's hardware/divider.h documents.
        private void Divide(bool signed)
        {
            long a = signed ? (int)dividend.Value : dividend.Value, b = signed ? (int)divisor.Value : divisor.Value;
            quotient.Value = (uint)(b != 0 ? a / b : a < 0 ? 1 : -1);
            remainder.Value = (uint)(b != 0 ? a % b : a);
            (dirty, readyCycle) = (true, counters->Cycles + DividerCycles + 1);
        }

        private void Restore(uint written) => (dirty, readyCycle) = (true, 0);

        private uint Result(Register register) =>
            IsReady ? register.Value : throw new SimulationStopped("the divider was read before its result was ready");
    }
}
