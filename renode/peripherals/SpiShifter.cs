using System;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// An SPI master's FIFOs and its Motorola frames (datasheet 4.4.3.9 to 4.4.3.13). A step is half a bit. Step 0 selects the slave,
    /// an odd step puts a bit out, and an even step captures one. The slave is let go a whole bit after the last capture.
    /// </summary>
    internal sealed class SpiShifter : PinUser
    {
        public const uint FifoDepth = 8;

        // Datasheet 2.19.2: each four pins are RX, CSn, SCK and TX, and each eight belong to one SPI.
        private const uint Spi0Pins = 0x00FF00FF, ReceivePins = 0x11111111;
        private const uint SelectPins = ReceivePins << 1, ClockPins = ReceivePins << 2, TransmitPins = ReceivePins << 3;

        private const int Idle = -1;
        private const ulong TimeoutSteps = 2 * 32;

        private readonly Register format, control;
        private readonly Action changed;
        private bool isEnabled, isSlave, loopsBack, idlesHigh, capturesLate;
        private int wordBits;

        // A step lasts stepLength / perCycle cycles. The part of a cycle that is left over goes to the next step.
        private ulong stepLength, perCycle, leftOver;
        private ulong stepCycle = Never, timeoutCycle = Never;

        /// <summary>The step that comes next.</summary>
        private int step = Idle;
        private int frameBits;
        private uint outgoing, incoming;
        private bool isSelecting, isClockActive, isDataHigh;
        private bool wasClockHigh;

        public SpiShifter(Pins pins, int number, Register format, Register control, Action changed) : base(pins, PinFunction.Spi, number == 0 ? Spi0Pins : ~Spi0Pins) =>
            (this.format, this.control, this.changed) = (format, control, changed);

        public Fifo ToTransmit { get; } = new(FifoDepth);

        public Fifo Received { get; } = new(FifoDepth);

        public bool HasOverrun { get; set; }

        public bool HasTimedOut { get; set; }

        public bool IsBusy => isSelecting || !ToTransmit.IsEmpty;

        public override ulong SignalCycle => step > 1 && step < LastCapture && stepCycle != Never ? stepCycle + (ulong)(LastCapture - step) * (stepLength / perCycle) : Due;

        private int LastCapture => 2 * frameBits;

        private bool CanRun => isEnabled && !isSlave && stepLength != 0 && perCycle != 0;

        public void Reset()
        {
            ToTransmit.Clear();
            Received.Clear();
            (HasOverrun, HasTimedOut, timeoutCycle, leftOver) = (false, false, Never, 0);
        }

        /// <summary>Disabling the block abandons its frame. Stopping its clock holds the frame where it is.</summary>
        public void Configure(ulong clocksPerStep, ulong clockHz, ulong systemHz)
        {
            (isEnabled, isSlave, loopsBack) = (control.Has("SSE"), control.Has("MS"), control.Has("LBM"));
            (wordBits, idlesHigh, capturesLate) = (1 + (int)format["DSS"], format.Has("SPO"), format.Has("SPH"));
            (stepLength, perCycle) = (clocksPerStep * systemHz, clockHz);
            stepCycle = CanRun ? stepCycle : Never;
            if (!isEnabled || isSlave)
            {
                (step, isSelecting, isClockActive, isDataHigh) = (Idle, false, false, false);
            }
            Reconnect();
        }

        public uint Take()
        {
            Received.TryTake(out uint word);
            HasTimedOut &= !Received.IsEmpty;
            return word;
        }

        /// <summary>Call it after anything has changed from outside.</summary>
        public void Schedule(bool signals)
        {
            if (CanRun && stepCycle == Never && (step != Idle || !ToTransmit.IsEmpty))
            {
                (step, stepCycle, leftOver) = (Math.Max(step, 0), Pins.Now + 1, 0);
            }
            (Signals, Due) = (signals, Math.Min(stepCycle, timeoutCycle));
        }

        public override void Reconnect()
        {
            Watched = isEnabled && isSlave ? Connected & ClockPins & Pins.Wires.Joined : 0;
            wasClockHigh = (Pins.Levels & Watched) != 0;
            Drive();
        }

        /// <summary>A slave that nothing clocks is idle, as on the chip. One that a wire does clock is refused.</summary>
        public override void Notice()
        {
            if ((Pins.Levels & Watched) != 0 != wasClockHigh && (Pins.Levels & Connected & SelectPins) == 0)
            {
                throw control.Refusal("a transfer to an SPI slave", "MS");
            }
            wasClockHigh = (Pins.Levels & Watched) != 0;
        }

        public override void Step()
        {
            if (Pins.Now >= timeoutCycle)
            {
                (HasTimedOut, timeoutCycle) = (!Received.IsEmpty, Never);
                changed();
            }
            if (Pins.Now >= stepCycle)
            {
                step = Perform();
                Drive();
                ulong cycles;
                (cycles, leftOver) = Math.DivRem(leftOver + stepLength, perCycle);
                stepCycle = step == Idle ? Never : Pins.Now + cycles;
            }
            Due = Math.Min(stepCycle, timeoutCycle);
        }

        /// <summary>Returns the next step.</summary>
        private int Perform()
        {
            if (step == 0 && ToTransmit.IsEmpty)
            {
                return Idle;
            }

            // With SPH set, a word that is waiting follows at once, and the slave stays selected.
            if (step == 0 || step == LastCapture + 1 && capturesLate && !ToTransmit.IsEmpty)
            {
                Load();
                step = Math.Min(step, 1);
            }
            bool isInWord = step > 0 && step <= LastCapture;
            (isSelecting, isClockActive) = (step < LastCapture + 2, isInWord && step % 2 == 1 == capturesLate);
            if (isInWord && step % 2 == 1)
            {
                isDataHigh = (outgoing >> frameBits - 1 - step / 2 & 1) != 0;
            }
            else if (isInWord)
            {
                Capture();
            }
            isDataHigh &= isSelecting;
            return isSelecting ? step + 1 : 0;
        }

        private void Load()
        {
            frameBits = wordBits >= 4 ? wordBits : throw format.Refusal("a reserved size of word", "DSS");
            ToTransmit.TryTake(out outgoing);
            (incoming, timeoutCycle) = (0, Never);
            changed();
        }

        private void Capture()
        {
            incoming = incoming << 1 | ((loopsBack ? isDataHigh : (Pins.Direct & Connected & ReceivePins) != 0) ? 1u : 0);
            if (step == LastCapture)
            {
                HasOverrun |= !Received.TryAdd(incoming);
                (HasTimedOut, timeoutCycle) = (false, Pins.Now + TimeoutSteps * stepLength / perCycle);
                changed();
            }
        }

        private void Drive() => Pins.Drive(this,
            (isSelecting ? 0 : SelectPins) | (isClockActive != idlesHigh ? ClockPins : 0) | (isDataHigh ? TransmitPins : 0),
            isSlave ? 0 : SelectPins | ClockPins | (isSelecting ? TransmitPins : 0));
    }
}
