using System;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>XIP_CTRL (datasheet 2.6.3): the flash cache's switch, flush and counters, and the start of a stream.</summary>
    public sealed unsafe class XipControl : RegisterBlock
    {
        // Datasheet 2.6.3.2: a flush clears one set of tags a cycle.
        private const uint FlushCycles = FlashCache.Sets;

        private readonly Bus bus;
        private readonly Register control;
        private ulong accessesAtClear;
        private ulong hitsAtClear;

        public XipControl(Cpu cpu, FlashStream stream) : base("XIP_CTRL")
        {
            bus = cpu.Chip.Bus;
            control = Define(0x00, "CTRL", "EN ERR_BADWRITE POWER_DOWN:3", 3).Obeyed().OnWrite(_ => Configure());
            Define(0x04, "FLUSH", ":0").Command().OnWrite(flush =>
            {
                if (flush != 0)
                {
                    bus.Cache.Flush();
                    bus.Counters->Cycles += FlushCycles; // charged here, though the chip stalls the next read
                }
            });
            Define(0x08, "STAT", "FLUSH_READY FIFO_EMPTY FIFO_FULL").Status(() => 1 | When(stream.IsEmpty, 2) | When(stream.IsFull, 4));
            Define(0x0C, "CTR_HIT").Command().OnRead(() => Saturate(Hits - hitsAtClear)).OnWrite(_ => hitsAtClear = Hits);
            Define(0x10, "CTR_ACC").Command()
                .OnRead(() => Saturate(bus.Counters->FlashAccesses - accessesAtClear)).OnWrite(_ => accessesAtClear = bus.Counters->FlashAccesses);
            Define(0x14, "STREAM_ADDR", ":2-31").Obeyed().Mirrors(() => stream.Address).OnRead(() => stream.Address).OnWrite(value => stream.Address = value);
            Define(0x18, "STREAM_CTR", ":0-21").Obeyed().Mirrors(() => stream.WordsLeft).OnRead(() => stream.WordsLeft).OnWrite(value => stream.WordsLeft = value);
            Define(0x1C, "STREAM_FIFO").Status(stream.Take);
        }

        private ulong Hits => bus.Counters->FlashAccesses - bus.Counters->FlashMisses;

        public override void Reset()
        {
            base.Reset();
            Configure();
            bus.Cache.Flush();
            (accessesAtClear, hitsAtClear) = (bus.Counters->FlashAccesses, Hits);
        }

        private static uint Saturate(ulong count) => (uint)Math.Min(count, uint.MaxValue);

        private void Configure()
        {
            control.Value &= ~When(control.Has("POWER_DOWN"), control.MaskOf("EN"));
            (bus.Cache.Enabled, bus.Cache.FaultsOnBadWrite) = (control.Has("EN"), control.Has("ERR_BADWRITE"));
        }
    }
}
