using System;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>SIO (datasheet 2.3.1), as core 0 sees it: GPIO, spinlocks, the divider and the interpolators.</summary>
    public sealed unsafe class Sio : RegisterBlock
    {
        private const uint FlashSelectHigh = 2; // BOOTSEL is not pressed
        private const uint FifoHasRoom = 2;
        private const uint DividerCycles = 8;

        private readonly CoreState* state;
        private readonly Register dividend, divisor, quotient, remainder;
        private readonly Interpolator[] interpolators = { new(blends: true), new(blends: false) };
        private uint spinlocks;
        private bool dirty;
        private ulong readyCycle;

        public Sio(Cpu cpu, UserPins pins) : base("SIO")
        {
            state = cpu.Core.State;
            Computed(0x00); // CPUID

            Register outputs = WithSetClearXor(0x10), outputEnables = WithSetClearXor(0x20);
            WithSetClearXor(0x30);
            WithSetClearXor(0x40);
            Computed(0x04, () => pins.Levels(outputs.Value, outputEnables.Value));
            Computed(0x08, () => FlashSelectHigh);

            Computed(0x50, () => FifoHasRoom);
            Lacking(0x54, "core 1");
            Lacking(0x58, "core 1");

            Computed(0x5C, () => spinlocks);
            for (int index = 0; index < 32; index++)
            {
                uint bit = 1u << index;
                Computed(0x100 + 4 * (uint)index, () => Claim(bit), _ => spinlocks &= ~bit);
            }

            dividend = Stored(0x60, written: _ => Divide(signed: false));
            divisor = Stored(0x64, written: _ => Divide(signed: false));
            Computed(0x68, () => dividend.Value, value => DivideSigned(dividend, value));
            Computed(0x6C, () => divisor.Value, value => DivideSigned(divisor, value));
            quotient = Stored(0x70, written: Restore, read: () =>
            {
                state->Divisions += dirty ? 1u : 0;
                dirty = false;
                return Result(quotient);
            });
            remainder = Stored(0x74, written: Restore, read: () => Result(remainder));
            Computed(0x78, () => (IsReady ? 1u : 0) | (dirty ? 2u : 0));

            for (uint offset = 0; offset < 0x80; offset += 4)
            {
                (Interpolator interpolator, uint index) = (interpolators[offset / 0x40], offset % 0x40 / 4);
                Computed(0x80 + offset, () => interpolator.Read(index), value => interpolator.Write(index, value));
            }
        }

        public override long Size => 0x180;

        // The access itself takes the cycle that is being counted, so eight others must lie between.
        private bool IsReady => state->Cycles > readyCycle;

        public override void Reset()
        {
            base.Reset();
            (spinlocks, dirty, readyCycle) = (0, false, 0);
            Array.ForEach(interpolators, interpolator => interpolator.Reset());
        }

        private Register WithSetClearXor(uint offset)
        {
            Register register = Stored(offset);
            Computed(offset + 0x4, write: bits => register.Value |= bits);
            Computed(offset + 0x8, write: bits => register.Value &= ~bits);
            Computed(offset + 0xC, write: bits => register.Value ^= bits);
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
            (dirty, readyCycle) = (true, state->Cycles + DividerCycles);
        }

        private void Restore(uint written) => (dirty, readyCycle) = (true, 0);

        private uint Result(Register register) =>
            IsReady ? register.Value : throw new SimulationStopped("the divider was read before its result was ready");
    }
}
