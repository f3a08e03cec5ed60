using System;
using System.Collections.Generic;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>The lines from the peripherals: 32 for each core's NVIC (datasheet 2.3.2). Only the pins give the two cores different levels.</summary>
    internal sealed class InterruptLines
    {
        // Measured on silicon: see [interrupt] in firmware/probes/silicon.toml.
        private const uint RiseCycles = 1;

        private readonly Timeline timeline;
        private readonly Alarm arrival;
        private readonly List<Action<uint>> cores = new();
        private ulong high;

        /// <summary>Lines that a peripheral has raised, and that have yet to arrive.</summary>
        private ulong rising;

        public InterruptLines(Timeline timeline)
        {
            this.timeline = timeline;
            arrival = timeline.NewAlarm(() =>
            {
                (high, rising) = (high | rising, 0);
                TellCores();
            });
        }

        /// <summary>Joins the next core. Its function is called with a bit for each of its lines that is high.</summary>
        public void Connect(Action<uint> setLines) => cores.Add(setLines);

        /// <summary>Sets a line's level for both cores.</summary>
        public void Set(int irq, bool isHigh) => SetLines(1ul << irq | 1ul << 32 + irq, isHigh);

        public void Set(int core, int irq, bool isHigh) => SetLines(1ul << 32 * core + irq, isHigh);

        /// <summary>A rise takes a cycle to reach the cores; a fall is seen at once.</summary>
        private void SetLines(ulong lines, bool isHigh)
        {
            if (!isHigh && ((high | rising) & lines) != 0)
            {
                (high, rising) = (high & ~lines, rising & ~lines);
                TellCores();
            }
            else if (isHigh && ((high | rising) & lines) == 0)
            {
                rising |= lines;
                arrival.Set(timeline.Cycles, Math.Min(arrival.Cycle, timeline.EventCycle + RiseCycles));
            }
        }

        private void TellCores()
        {
            for (int core = 0; core < cores.Count; core++)
            {
                cores[core]((uint)(high >> 32 * core));
            }
        }
    }
}
