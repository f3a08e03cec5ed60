using System;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>Sends X pulses in every Y cycles (datasheet 2.5.5.1). It sets an alarm only while a channel is paced by it.</summary>
    internal sealed class PacingTimer
    {
        private readonly TickCounter pulses;
        private readonly Alarm alarm;
        private bool runs;

        public PacingTimer(Timeline timeline, Action pulse)
        {
            pulses = timeline.NewCounter();
            alarm = timeline.NewAlarm(() =>
            {
                Schedule();
                pulse();
            });
        }

        public bool Runs
        {
            set
            {
                if (value != runs)
                {
                    runs = value;
                    Schedule();
                }
            }
        }

        public void SetRate(uint x, uint y)
        {
            pulses.SetRate(Math.Min(x, y), Math.Max(y, 1));
            Schedule();
        }

        private void Schedule() => alarm.Set(runs ? pulses : null, pulses.Now + 1);
    }
}
