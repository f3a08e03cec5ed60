using System;
using System.Collections.Generic;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// An I2C block on its two open-drain pins (datasheet 4.3.6). This file follows the lines; the other parts of the class are the master
    /// and the slave. Each of those is written as a sequence that yields whenever it must wait: for some cycles, for a condition, or for another sequence.
    /// </summary>
    internal sealed partial class I2cBus : PinUser
    {
        // Datasheet 2.19.2: each four pins are SDA and SCL of I2C0, and then of I2C1.
        private const uint I2c0Pins = 0x33333333, DataPins = 0x55555555, ClockPins = ~DataPins;

        private readonly I2cState state;
        private readonly Register control;
        private readonly Action changed;

        /// <summary>The sequences under way, each waiting for the one above it.</summary>
        private readonly Stack<IEnumerator<Wait>> sequences = new();
        private ulong resumeCycle;
        private Func<bool>? condition;
        private bool isDataHigh, isClockHigh, isBusTaken;

        /// <summary>The bits that SDA has had at the rises of SCL, the latest lowest.</summary>
        private uint sampled;

        public I2cBus(Pins pins, int number, I2cState state, Register control, Action changed) : base(pins, PinFunction.I2c, number == 0 ? I2c0Pins : ~I2c0Pins) =>
            (this.state, this.control, this.changed) = (state, control, changed);

        private I2cSettings Settings => state.Settings;

        private bool WasAcknowledged => (sampled & 1) == 0;

        /// <summary>Call it after anything has changed from outside.</summary>
        public void Schedule(bool signals)
        {
            if (Watched == 0)
            {
                (isDataHigh, isClockHigh, isBusTaken) = (IsHigh(DataPins), IsHigh(ClockPins), false);
            }
            if (!state.IsOn)
            {
                Begin(null);
                isBusTaken = wasAddressed = false;
            }
            (Watched, Signals) = (state.IsOn ? Connected : 0, signals && state.IsOn);
            Due = state.IsOn ? Pins.Now + 1 : Never;
        }

        public override void Reconnect() => Watched = state.IsOn ? Connected : 0;

        public override void Step()
        {
            FollowLines();
            while (sequences.Count == 0 ? WantsBus : Pins.Now >= resumeCycle && condition?.Invoke() != false)
            {
                if (sequences.Count == 0)
                {
                    Begin(Transfer());
                }
                Resume();
            }
            Due = Math.Min(Due, sequences.Count > 0 && resumeCycle > Pins.Now ? resumeCycle : Never);
            changed();
        }

        private bool IsHigh(uint line) => (Pins.Direct & Connected & line) != 0;

        private void Pull(uint line, bool low) => Pins.Drive(this, 0, low ? Enables | line : Enables & ~line);

        /// <summary>A change of SDA while SCL is high is a START or a STOP.</summary>
        private void FollowLines()
        {
            (bool wasDataHigh, bool wasClockHigh) = (isDataHigh, isClockHigh);
            (isDataHigh, isClockHigh) = (IsHigh(DataPins), IsHigh(ClockPins));
            if (isClockHigh && !wasClockHigh)
            {
                sampled = sampled << 1 | (isDataHigh ? 1u : 0);
            }
            else if (isClockHigh && isDataHigh != wasDataHigh && state.IsOn)
            {
                isBusTaken = !isDataHigh;
                if (Settings.IsSlave)
                {
                    FollowAsSlave();
                }
                else
                {
                    state.Events |= isBusTaken ? I2cEvents.Start : I2cEvents.Stop;
                }
            }
            Due = Pins.AreSettled(Watched) ? Due : Pins.Now + 1;
        }

        /// <summary>Lets go of both lines, and drops whatever was under way for a new sequence.</summary>
        private void Begin(IEnumerable<Wait>? sequence)
        {
            Pull(DataPins | ClockPins, low: false);
            sequences.Clear();
            (resumeCycle, condition) = (0, null);
            if (sequence != null)
            {
                sequences.Push(sequence.GetEnumerator());
            }
        }

        private void Resume()
        {
            IEnumerator<Wait> sequence = sequences.Peek();
            Wait wait = default;
            if (sequence.MoveNext())
            {
                wait = sequence.Current;
            }
            else
            {
                sequences.TryPop(out _); // it has gone already if it began anew
            }
            (resumeCycle, condition) = (Pins.Now + wait.Cycles, wait.Condition);
            if (wait.Sequence != null)
            {
                sequences.Push(wait.Sequence.GetEnumerator());
            }
        }

        private static Wait For(uint cycles) => new() { Cycles = cycles };

        private static Wait Until(Func<bool> condition) => new() { Condition = condition };

        private static Wait Run(IEnumerable<Wait> sequence) => new() { Sequence = sequence };

        private struct Wait
        {
            public uint Cycles;
            public Func<bool>? Condition;
            public IEnumerable<Wait>? Sequence;
        }
    }
}
