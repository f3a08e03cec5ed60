using System;
using System.Collections.Generic;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// BUSCTRL (datasheet 2.1.5). With one master on the bus no access is contested, so a count of contested
    /// accesses is rightly zero. Other accesses are not counted, and reading a count of them stops the simulation.
    /// </summary>
    public sealed class BusControl : RegisterBlock
    {
        private const uint Sram5Accesses = 5, RomAccesses = 19, NoEvent = 0x1F;
        private const int Saturated = 0xFFFFFF, Seed = 2040;

        private readonly Cpu cpu;
        private readonly List<Counter> counters = new();
        private Random noise = new(Seed);
        private bool warned;

        public BusControl(Cpu cpu) : base("BUSCTRL")
        {
            this.cpu = cpu;
            Define(0x0, "BUS_PRIORITY", "PROC0 PROC1:4 DMA_R:8 DMA_W:12").Inert("there is one master on the bus");
            Define(0x4, "BUS_PRIORITY_ACK", ":0", 1).Status();
            for (uint index = 0; index < 4; index++)
            {
                var counter = new Counter(Define(0x08 + 8 * index, $"PERFCTR{index}", ":0-23"), Define(0x0C + 8 * index, $"PERFSEL{index}", ":0-4", NoEvent));
                counter.Count.Command().OnRead(() => Read(counter)).OnWrite(_ => (counter.Events, counter.WasCleared) = (AccessEvent(counter), true));
                counter.Selection.Obeyed().OnWrite(_ => counter.Events |= AccessEvent(counter));
                counters.Add(counter);
            }
        }

        public override void Reset()
        {
            base.Reset();
            counters.ForEach(counter => (counter.Events, counter.WasCleared) = (0, false));
            noise = new Random(Seed);
        }

        // Odd event numbers count all accesses, and even ones only contested accesses.
        private static uint AccessEvent(Counter counter) => counter.Selection.Value is <= RomAccesses and var number ? number % 2 << (int)number : 0;

        private uint Read(Counter counter)
        {
            if (counter.Events == 0)
            {
                return 0;
            }

            // pico_rand stirs a count of SRAM5's accesses into its entropy. Unlike a measurement, it does not clear the counter first.
            if (counter.Events != 1 << (int)Sram5Accesses || counter.WasCleared)
            {
                throw counter.Count.Refusal("counting bus accesses", counter.Count.Name);
            }
            if (!warned)
            {
                cpu.Warn($"BUSCTRL's performance counters are not modelled. {counter.Count.Name} reads as noise, which is all that pico_rand needs");
            }
            warned = true;
            return (uint)noise.Next(Saturated / 2, Saturated);
        }

        private sealed record Counter(Register Count, Register Selection)
        {
            /// <summary>A bit for each kind of access that has been selected since the counter was last zero.</summary>
            public uint Events { get; set; }

            public bool WasCleared { get; set; }
        }
    }
}
