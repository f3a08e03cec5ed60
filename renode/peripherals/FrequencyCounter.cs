using System;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>The frequency counter in CLOCKS (datasheet 2.15.4). A count takes as long as on the chip, but is exact at any interval.</summary>
    internal sealed class FrequencyCounter
    {
        private const uint Pass = 1, Done = 1 << 4, Running = 1 << 8, Fail = 1 << 16, Slow = 1 << 20, Fast = 1 << 24;
        private const ulong ShortestIntervalNanoseconds = 980;
        private const int FractionBits = 5;

        private readonly TickCounter nanoseconds;
        private readonly Func<ulong> referenceHz;
        private readonly Func<uint, ulong?> sourceHz;
        private readonly Register statedReference, least, most, delay, interval, source;
        private ulong doneNanosecond;
        private uint verdict;
        private uint result;

        public FrequencyCounter(RegisterFile registers, TickCounter nanoseconds, Func<ulong> referenceHz, Func<uint, ulong?> sourceHz)
        {
            (this.nanoseconds, this.referenceHz, this.sourceHz) = (nanoseconds, referenceHz, sourceHz);
            statedReference = registers.Define(0x80, "FC0_REF_KHZ", ":0-19").Obeyed();
            least = registers.Define(0x84, "FC0_MIN_KHZ", ":0-24").Obeyed();
            most = registers.Define(0x88, "FC0_MAX_KHZ", ":0-24", 0x1FFFFFF).Obeyed();
            delay = registers.Define(0x8C, "FC0_DELAY", ":0-2", 1).Obeyed();
            interval = registers.Define(0x90, "FC0_INTERVAL", ":0-3", 8).Obeyed();
            source = registers.Define(0x94, "FC0_SRC", ":0-7").Obeyed().OnWrite(Start);
            registers.Define(0x98, "FC0_STATUS", "PASS DONE:4 RUNNING:8 WAITING:12 FAIL:16 SLOW:20 FAST:24 DIED:28")
                .Status(() => IsRunning ? Running : verdict);
            Register reading = registers.Define(0x9C, "FC0_RESULT", "FRAC:0-4 KHZ:5-29");
            reading.Status(() => IsRunning ? throw reading.Refusal("the frequency counter's result before it is done") : result);
        }

        private bool IsRunning => nanoseconds.Now < doneNanosecond;

        public void Reset() => (doneNanosecond, verdict, result) = (0, 0, 0);

        private void Start(uint counted)
        {
            Reset();
            if (counted == 0)
            {
                return;
            }
            ulong hz = sourceHz(counted) ?? throw source.Refusal($"frequency counter source {counted}", "FC0_SRC");
            ulong actualHz = referenceHz(), statedHz = 1000ul * statedReference.Value;
            if (actualHz == 0 || statedHz == 0)
            {
                throw statedReference.Refusal("counting a frequency with no reference", "FC0_REF_KHZ");
            }

            // The counter times its interval by clk_ref, so a misstated reference stretches the interval and the result alike.
            doneNanosecond = nanoseconds.Now + ((ShortestIntervalNanoseconds << (int)interval.Value) * statedHz + 1_000_000_000ul * delay.Value) / actualHz;
            result = (uint)((hz * statedReference.Value << FractionBits) / actualHz) & 0x3FFFFFFF;
            uint khz = result >> FractionBits;
            verdict = Done | (khz < least.Value ? Fail | Slow : khz > most.Value ? Fail | Fast : Pass);
        }
    }
}
