using System.Collections.Generic;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>The slave (datasheet 4.3.10.1). Between its sequences, SCL is low and the hold time has passed, so SDA may change.</summary>
    internal sealed partial class I2cBus
    {
        private bool wasAddressed;

        /// <summary>Called at a START or a STOP.</summary>
        private void FollowAsSlave()
        {
            state.Events |= isBusTaken ? I2cEvents.Start | (wasAddressed ? I2cEvents.Restart : I2cEvents.None)
                : wasAddressed || !Settings.IgnoresOthersStops ? I2cEvents.Stop : I2cEvents.None;
            wasAddressed = false;
            state.SetActive(false);
            Begin(isBusTaken ? Answer() : null);
        }

        private IEnumerable<Wait> Answer()
        {
            yield return Until(() => !isClockHigh);
            yield return Run(Follow(8));
            uint header = sampled & 0xFF;
            bool isGeneralCall = header == 0 && Settings.AnswersGeneralCall;
            wasAddressed = header >> 1 == Settings.OwnAddress;
            if (state.IsEnabled && (wasAddressed || isGeneralCall))
            {
                state.Events |= isGeneralCall ? I2cEvents.GeneralCall : I2cEvents.None;
                state.SetActive(true);
                yield return Run(Put(isHigh: false));
                yield return Run(header % 2 == 1 ? Serve() : Collect());
            }
        }

        private IEnumerable<Wait> Collect()
        {
            for (bool isFirst = true; ; isFirst = false)
            {
                Pull(DataPins, low: false);
                yield return Run(Follow(8));
                if (Settings.RefusesData)
                {
                    yield break;
                }
                Pull(ClockPins, low: Settings.HoldsWhenFull && state.Received.IsFull);
                yield return Until(() => !(Settings.HoldsWhenFull && state.Received.IsFull));
                state.Receive(sampled & 0xFF, isFirst);
                yield return Run(Put(isHigh: false));
            }
        }

        /// <summary>Sends bytes until the master declines one. With none to send, it asks firmware and holds SCL low.</summary>
        private IEnumerable<Wait> Serve()
        {
            DropStaleData();
            do
            {
                if (state.ToTransmit.IsEmpty)
                {
                    state.Events |= I2cEvents.ReadRequest;
                    Pull(ClockPins, low: true);
                    yield return Until(() => !state.ToTransmit.IsEmpty);
                }
                state.ToTransmit.TryTake(out uint data);
                for (int bit = 7; bit >= 0; bit--)
                {
                    yield return Run(Put((data >> bit & 1) != 0));
                }
                yield return Run(Put(isHigh: true));
            }
            while (WasAcknowledged);
            state.Events |= I2cEvents.ReadDone;
            DropStaleData();
        }

        private void DropStaleData()
        {
            if (!state.ToTransmit.IsEmpty)
            {
                state.Abort(I2cAbort.StaleSlaveData);
            }
        }

        /// <summary>Sets SDA for one pulse of SCL. If the slave was holding SCL low, it lets go after the setup time.</summary>
        private IEnumerable<Wait> Put(bool isHigh)
        {
            Pull(DataPins, low: !isHigh);
            if ((Enables & ClockPins) != 0)
            {
                yield return For(Settings.SetupCycles);
                Pull(ClockPins, low: false);
            }
            yield return Run(Follow(1));
        }

        private IEnumerable<Wait> Follow(int pulses)
        {
            for (int pulse = 0; pulse < pulses; pulse++)
            {
                yield return Until(() => isClockHigh);
                yield return Until(() => !isClockHigh);
            }
            yield return For(Settings.HoldCycles);
        }
    }
}
