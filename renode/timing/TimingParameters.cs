using System;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>Timing that the manuals do not give, or that differs on another chip. timing.toml explains the values.</summary>
    internal sealed class TimingParameters
    {
        public uint MissOverheadCycles { get; private set; }

        public uint UncachedOverheadCycles { get; private set; }

        public bool WaitsForFlashClock { get; private set; }

        public bool EvictsLeastRecentlyUsed { get; private set; }

        public uint ExceptionReturnCycles { get; private set; }

        public uint MultiplyCycles { get; private set; } = 1;

        /// <summary>If set, flash is plain: it has no cache, and every access waits this long.</summary>
        public uint? FlashWaitStates { get; private set; }

        public void Set(string name, string value)
        {
            switch (name)
            {
                case "miss_overhead_cycles": MissOverheadCycles = uint.Parse(value); break;
                case "uncached_overhead_cycles": UncachedOverheadCycles = uint.Parse(value); break;
                case "waits_for_flash_clock": WaitsForFlashClock = bool.Parse(value); break;
                case "replacement" when value is "random" or "lru": EvictsLeastRecentlyUsed = value == "lru"; break;
                case "exception_return_cycles": ExceptionReturnCycles = uint.Parse(value); break;
                case "multiply_cycles": MultiplyCycles = uint.Parse(value); break;
                case "flash_wait_states": FlashWaitStates = value == "none" ? null : uint.Parse(value); break;
                default: throw new FormatException($"{name} = {value} is not a timing parameter");
            }
        }
    }
}
