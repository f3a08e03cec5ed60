using System;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// One slice of the PWM (datasheet 4.5.2): a divider, a counter and two outputs.
    /// Its count is worked out when it is needed, so a slice that nothing watches is never stepped.
    /// </summary>
    internal sealed class PwmSlice : PinUser
    {
        // Datasheet 4.5.2: slice n has GPIO 2n and 2n + 1 as A and B, and again 16 pins higher.
        private const uint PinsOfSlice0 = 0x30003, APins = 0x55555555, BPins = ~APins;
        private const uint Retard = 1 << 6, Hasten = 1 << 7;
        private const long Sixteenths = 16;

        private readonly DataRequests requests;
        private readonly Action wrapped;
        private readonly Register control, divider, levels, limit;
        private readonly PwmCounter counter = new();
        private Source source;
        private uint inverted;

        /// <summary>The outputs before they are inverted. A stopped slice keeps them, whatever is written (the SDK's hardware/pwm.h).</summary>
        private uint compared;
        private long divisor = Sixteenths;
        private bool isBHigh, interrupts, pacesDma;

        /// <summary>The cycle up to which it has counted, and the sixteenths that the divider has gathered towards the next count.</summary>
        private ulong countedCycle;
        private long gathered;

        public PwmSlice(Pins pins, RegisterFile registers, int number, DataRequests requests, Action wrapped) : base(pins, PinFunction.Pwm, PinsOfSlice0 << 2 * number)
        {
            (Number, this.requests, this.wrapped) = (number, requests, wrapped);
            uint offset = 0x14 * (uint)number;
            control = registers.Define(offset, $"CH{number}_CSR", "EN PH_CORRECT A_INV B_INV DIVMODE:4-5 PH_RET PH_ADV").Command("PH_RET PH_ADV").Obeyed().OnWrite(Control);
            divider = registers.Define(offset + 0x04, $"CH{number}_DIV", "FRAC:0-3 INT:4-11", 0x10).Obeyed().OnWrite(_ => Configure());
            registers.Define(offset + 0x08, $"CH{number}_CTR", ":0-15").Obeyed().OnRead(() => Advance().Count).OnWrite(count => Advance().Count = count);
            levels = registers.Define(offset + 0x0C, $"CH{number}_CC", "A:0-15 B:16-31").Obeyed().OnWrite(_ => Configure());
            limit = registers.Define(offset + 0x10, $"CH{number}_TOP", ":0-15", 0xFFFF).Obeyed().OnWrite(_ => Configure());
        }

        /// <summary>Raised when <see cref="IsEnabled"/> may have changed.</summary>
        public event Action? Configured;

        /// <summary>What the divider counts: the values of DIVMODE.</summary>
        private enum Source : uint { Cycles, CyclesWithBHigh, RisesOfB, FallsOfB }

        public int Number { get; }

        public bool IsEnabled { get; private set; }

        public override ulong SignalCycle => Math.Min(CycleOfCount(counter.CountsToWrap), Watched != 0 ? Due : Never);

        private uint Comparison => (counter.IsBelow(counter.A) ? APins : 0) | (counter.IsBelow(counter.B) ? BPins : 0);

        private bool CountsCycles => IsEnabled && (source == Source.Cycles || source == Source.CyclesWithBHigh && isBHigh);

        public void Reset()
        {
            Configure();
            counter.Reset();
            (gathered, compared) = (0, 0);
        }

        public void Enable(bool enable) => control.Write(control.MaskOf("EN"), enable ? WriteMode.Set : WriteMode.Clear);

        /// <summary>Brings the counter up to the present.</summary>
        public PwmCounter Advance()
        {
            Gather(CountsCycles ? Pins.Now - countedCycle : 0);
            countedCycle = Pins.Now;
            return counter;
        }

        /// <summary>Call it after anything has changed. The flag says that the next wrap would raise the interrupt.</summary>
        public void Schedule(bool interrupts)
        {
            Advance();
            (this.interrupts, pacesDma) = (interrupts, requests.IsAwaited(DataRequests.PwmWrap0 + Number));
            Step();
        }

        public override void Reconnect() => Step();

        public override void Step()
        {
            Advance();
            uint outputPins = source == Source.Cycles ? APins | BPins : APins;
            bool wasBHigh = isBHigh;
            isBHigh = (Pins.Synchronised & Connected & BPins) != 0;
            Gather(IsEnabled && isBHigh != wasBHigh && source == (isBHigh ? Source.RisesOfB : Source.FallsOfB) ? 1u : 0);
            compared = IsEnabled ? Comparison : compared;
            Pins.Drive(this, compared ^ inverted, outputPins);

            (Watched, Signals) = (IsEnabled ? Connected & ~outputPins : 0, IsEnabled && (interrupts || pacesDma));
            ulong edgeOfA = Pins.StepForEdge(CycleOfCount(counter.CountsToEdge(counter.A)), Connected & APins);
            ulong edgeOfB = Pins.StepForEdge(CycleOfCount(counter.CountsToEdge(counter.B)), Connected & BPins & outputPins);
            ulong wrap = Signals ? CycleOfCount(counter.CountsToWrap) : Never;
            Due = Pins.AreSettled(Watched) ? Math.Min(Math.Min(edgeOfA, edgeOfB), wrap) : Pins.Now + 1;
        }

        /// <summary>Moves the phase at once, where the chip waits for a cycle in which it can.</summary>
        private void Control(uint value)
        {
            Configure();
            (bool hastens, bool retards) = ((value & Hasten) != 0, (value & Retard) != 0);
            if (IsEnabled ? hastens && divisor == Sixteenths : retards)
            {
                throw control.Refusal("retarding a slice that is stopped, or advancing one at full speed");
            }
            gathered += (hastens ? divisor : 0) - (retards ? divisor : 0);
            Gather(0);
            compared = hastens ? Comparison : compared;
        }

        private void Configure()
        {
            Step(); // under the settings that held until now
            (IsEnabled, source) = (control.Has("EN"), (Source)control["DIVMODE"]);
            inverted = (control.Has("A_INV") ? APins : 0) | (control.Has("B_INV") ? BPins : 0);
            divisor = (divider.Has("INT") ? divider["INT"] : 256) * Sixteenths + divider["FRAC"];
            gathered = Math.Min(gathered, divisor - 1);
            counter.Configure(limit.Value, levels.Value, control.Has("PH_CORRECT"), IsEnabled);
            Configured?.Invoke();
        }

        private void Gather(ulong events)
        {
            gathered += (long)events * Sixteenths;
            if (gathered < divisor)
            {
                return;
            }
            long counts = Math.DivRem(gathered, divisor, out gathered);
            if (counter.Advance((ulong)counts))
            {
                interrupts = false;
                wrapped();
                if (pacesDma)
                {
                    requests.Pulse(DataRequests.PwmWrap0 + Number);
                }
            }
        }

        private ulong CycleOfCount(uint? counts) =>
            counts is uint ahead && CountsCycles ? countedCycle + (ulong)((ahead * divisor - gathered + Sixteenths - 1) / Sixteenths) : Never;
    }
}
