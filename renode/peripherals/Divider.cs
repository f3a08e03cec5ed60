namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>One core's divider in SIO (datasheet 2.3.1.5).</summary>
    internal sealed unsafe class Divider
    {
        private const uint DividerCycles = 8;

        private readonly CoreState* state;
        private readonly ChipCounters* counters;
        private readonly Register dividend, divisor, quotient, remainder;
        private bool dirty;
        private ulong readyCycle;

        public Divider(RegisterFile registers, Core core)
        {
            state = core.State;
            counters = core.Counters;
            dividend = registers.Define(0x60, "DIV_UDIVIDEND").Obeyed().OnWrite(_ => Divide(signed: false));
            divisor = registers.Define(0x64, "DIV_UDIVISOR").Obeyed().OnWrite(_ => Divide(signed: false));
            registers.Define(0x68, "DIV_SDIVIDEND").Obeyed().OnRead(dividend.Read).OnWrite(value => DivideSigned(dividend, value));
            registers.Define(0x6C, "DIV_SDIVISOR").Obeyed().OnRead(divisor.Read).OnWrite(value => DivideSigned(divisor, value));
            quotient = registers.Define(0x70, "DIV_QUOTIENT").Obeyed().OnWrite(Restore);
            quotient.OnRead(() =>
            {
                state->Divisions += dirty ? 1u : 0;
                dirty = false;
                return Result(quotient);
            });
            remainder = registers.Define(0x74, "DIV_REMAINDER").Obeyed().OnWrite(Restore);
            remainder.OnRead(() => Result(remainder));
            registers.Define(0x78, "DIV_CSR", "READY DIRTY").Status(() => (IsReady ? 1u : 0) | (dirty ? 2u : 0));
        }

        // A result takes eight cycles, not counting those of the write that starts it and the read that takes it.
        private bool IsReady => counters->Cycles >= readyCycle;

        public void Reset() => (dirty, readyCycle) = (false, 0);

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
