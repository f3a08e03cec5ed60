using System;
using System.Collections.Generic;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>The master (datasheet 4.3.7). Between its sequences, it has just pulled SCL low.</summary>
    internal sealed partial class I2cBus
    {
        private bool HasCommand => !state.ToTransmit.IsEmpty && !state.IsBlocked;

        private bool WantsBus => Settings.IsMaster && (state.IsAborting || HasCommand && !isBusTaken);

        /// <summary>From a START to its STOP. With no command and no STOP to send, the master holds SCL low and waits.</summary>
        private IEnumerable<Wait> Transfer()
        {
            if (state.IsAborting)
            {
                state.Abort(I2cAbort.ByFirmware);
                yield break;
            }
            if ((Connected & DataPins) == 0 || (Connected & ClockPins) == 0)
            {
                throw control.Refusal("an I2C transfer with no pin for SDA or SCL", "MASTER_MODE");
            }
            state.SetActive(true);
            yield return Run(Commands());
            yield return Run(Pulse(dataHigh: false));
            Pull(DataPins, low: false);
            yield return For(Settings.LowCycles); // the bus stays free for this long
            if (state.IsAborting)
            {
                state.Abort(I2cAbort.ByFirmware);
            }
            state.SetActive(false);
        }

        private IEnumerable<Wait> Commands()
        {
            for (uint? previous = null; ;)
            {
                bool isFirst = previous is not uint last || NeedsStart(last);
                if (isFirst && previous != null && !Settings.MayRestart)
                {
                    yield break;
                }
                state.ToTransmit.TryTake(out uint command);
                (previous, state.IsShifting) = (command, true);
                bool reads = (command & I2cState.Reads) != 0;
                if (isFirst)
                {
                    yield return Run(Start());
                    yield return Run(Send(Settings.TargetAddress << 1 | (reads ? 1u : 0)));
                    if (!WasAcknowledged)
                    {
                        state.Abort(I2cAbort.AddressUnanswered);
                        yield break;
                    }
                }
                yield return Run(reads ? Fetch(command, isFirst) : Send(command));
                state.IsShifting = false;
                if (!reads && !WasAcknowledged)
                {
                    state.Abort(I2cAbort.DataUnanswered);
                    yield break;
                }
                yield return Until(() => KnowsWhatFollows(command));
                if (EndsAfter(command))
                {
                    yield break;
                }
            }
        }

        private bool EndsAfter(uint command) => (command & I2cState.Stops) != 0 || state.IsAborting;

        private bool KnowsWhatFollows(uint command) => EndsAfter(command) || HasCommand;

        /// <summary>True if the next command asks for a START, or turns the direction round.</summary>
        private bool NeedsStart(uint previous) => (state.ToTransmit.Next & I2cState.Restarts | (state.ToTransmit.Next ^ previous) & I2cState.Reads) != 0;

        private IEnumerable<Wait> Start()
        {
            if ((Enables & ClockPins) != 0)
            {
                yield return Run(Pulse(dataHigh: true));
            }
            Pull(DataPins, low: true);
            yield return For(Settings.HighCycles);
            Pull(ClockPins, low: true);
        }

        /// <summary>Eight bits, and a ninth for the answer. A bit that reads low although it was sent high loses the bus.</summary>
        private IEnumerable<Wait> Send(uint data)
        {
            for (int bit = 7; bit >= 0; bit--)
            {
                bool isHigh = (data >> bit & 1) != 0;
                yield return Run(Pulse(isHigh));
                if (isHigh && (sampled & 1) == 0)
                {
                    state.Abort(I2cAbort.ArbitrationLost);
                    state.SetActive(false);
                    Begin(null);
                    yield break;
                }
                Pull(ClockPins, low: true);
            }
            yield return Run(Pulse(dataHigh: true));
            Pull(ClockPins, low: true);
        }

        /// <summary>Reads a byte, and acknowledges it if another read follows at once.</summary>
        private IEnumerable<Wait> Fetch(uint command, bool isFirst)
        {
            for (int bit = 0; bit < 8; bit++)
            {
                yield return Run(Pulse(dataHigh: true));
                Pull(ClockPins, low: true);
            }
            yield return Until(() => !(Settings.HoldsWhenFull && state.Received.IsFull));
            state.Receive(sampled & 0xFF, isFirst);
            state.IsShifting = false;
            yield return Until(() => KnowsWhatFollows(command));
            yield return Run(Pulse(dataHigh: EndsAfter(command) || NeedsStart(command)));
            Pull(ClockPins, low: true);
        }

        /// <summary>The low time of SCL, in which SDA changes, and then its high time. That starts when no one holds SCL low any more.</summary>
        private IEnumerable<Wait> Pulse(bool dataHigh)
        {
            uint holdCycles = Math.Min(Settings.HoldCycles, Settings.LowCycles - 1);
            yield return For(holdCycles);
            Pull(DataPins, low: !dataHigh);
            yield return For(Settings.LowCycles - holdCycles);
            Pull(ClockPins, low: false);
            yield return Until(() => isClockHigh);
            yield return For(Settings.HighCycles - 1); // the rise was seen a cycle late
        }
    }
}
