using System;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>The 32 lines from the peripherals. Each goes to every core's NVIC (datasheet 2.3.2).</summary>
    internal sealed class InterruptLines
    {
        // Measured on silicon: see [interrupt] in firmware/probes/silicon.toml.
        private const uint RiseCycles = 1;

        private readonly Timeline timeline;
        private readonly Alarm arrival;
        private uint high;

        /// <summary>Lines that a peripheral has raised, and that have yet to arrive.</summary>
        private uint rising;

        public InterruptLines(Timeline timeline)
        {
            this.timeline = timeline;
            arrival = timeline.NewAlarm(() =>
            {
                (high, rising) = (high | rising, 0);
                Changed?.Invoke(high);
            });
        }

        /// <summary>Raised with a bit for each line that is high.</summary>
        public event Action<uint>? Changed;

        /// <summary>Sets a line's level. A rise takes a cycle to reach the cores; a fall is seen at once.</summary>
        public void Set(int irq, bool isHigh)
        {
            uint line = 1u << irq;
            if (!isHigh)
            {
                (high, rising) = (high & ~line, rising & ~line);
                Changed?.Invoke(high);
            }
            else if (((high | rising) & line) == 0)
            {
                rising |= line;
                arrival.Set(timeline.Cycles, Math.Min(arrival.Cycle, timeline.EventCycle + RiseCycles));
            }
        }
    }
}
