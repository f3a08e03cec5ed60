using System;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>XIP_CTRL (datasheet 2.6.3): the flash cache's switch, flush and counters.</summary>
    public sealed unsafe class XipControl : RegisterBlock
    {
        private const uint FlushReadyAndFifoEmpty = 3;

        // Datasheet 2.6.3.2: a flush clears one set of tags a cycle.
        private const uint FlushCycles = FlashCache.Sets;

        private readonly Core core;
        private ulong accessesAtClear;
        private ulong hitsAtClear;

        public XipControl(Cpu cpu) : base("XIP_CTRL")
        {
            core = cpu.Core;
            Stored(0x00, 3, value => core.Cache.Enabled = (value & 9) == 1);
            Computed(0x04, write: _ =>
            {
                core.Cache.Flush();
                core.State->Cycles += FlushCycles; // the chip stalls the read that follows instead
            });
            Computed(0x08, () => FlushReadyAndFifoEmpty);
            Computed(0x0C, () => Saturate(Hits - hitsAtClear), _ => hitsAtClear = Hits);
            Computed(0x10, () => Saturate(core.State->FlashAccesses - accessesAtClear), _ => accessesAtClear = core.State->FlashAccesses);
        }

        private ulong Hits => core.State->FlashAccesses - core.State->FlashMisses;

        public override void Reset()
        {
            base.Reset();
            core.Cache.Enabled = true;
            core.Cache.Flush();
            (accessesAtClear, hitsAtClear) = (core.State->FlashAccesses, Hits);
        }

        private static uint Saturate(ulong count) => (uint)Math.Min(count, uint.MaxValue);
    }
}
