namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// A PWM slice's counter. It counts from 0 to its top and wraps; in phase-correct mode it first counts down again, from the top to 0.
    /// While it runs, a new top and new levels wait for the next wrap (datasheet 4.5.2.3).
    /// </summary>
    internal sealed class PwmCounter
    {
        private const uint Mask = 0xFFFF;

        private uint top = Mask, levels, nextTop = Mask, nextLevels;
        private bool turns, isFalling, wasRunning;

        public uint Count { get; set; }

        public uint A => levels & Mask;

        public uint B => levels >> 16;

        public uint CountsToWrap => isFalling ? Count + 1 : CountsPastTop + (turns ? top + 1 : 0);

        /// <summary>A count that was set above the top goes round through 0xFFFF to reach it.</summary>
        private uint CountsPastTop => (top - Count & Mask) + 1;

        public void Reset() => (Count, isFalling, top, levels) = (0, false, nextTop, nextLevels);

        public void Configure(uint newTop, uint newLevels, bool isPhaseCorrect, bool runs)
        {
            (nextTop, nextLevels, turns) = (newTop, newLevels, isPhaseCorrect);
            (top, levels) = runs && wasRunning ? (top, levels) : (nextTop, nextLevels);
            (isFalling, wasRunning) = (isFalling && turns, runs);
        }

        /// <summary>An output is high while the count is below its level.</summary>
        public bool IsBelow(uint level) => Count < level;

        /// <summary>The counts for which the output with this level will stay as it is, at least; null if it will for ever.</summary>
        public uint? CountsToEdge(uint level)
        {
            if (Count > top)
            {
                return 1;
            }
            if (level == 0 || level > top)
            {
                return (top, levels) == (nextTop, nextLevels) ? null : CountsToWrap;
            }
            return IsBelow(level) ? (isFalling ? CountsToWrap : level - Count)
                : isFalling ? Count - level + 1
                : CountsPastTop + (turns ? top - level + 1 : 0);
        }

        /// <summary>Returns true if it wrapped.</summary>
        public bool Advance(ulong counts)
        {
            bool wraps = counts >= CountsToWrap;
            if (wraps)
            {
                counts -= CountsToWrap;
                Reset();
                counts %= CountsToWrap;
            }
            if (!isFalling && counts >= CountsPastTop)
            {
                (counts, Count, isFalling) = (counts - CountsPastTop, top, true);
            }
            Count = (isFalling ? Count - (uint)counts : Count + (uint)counts) & Mask;
            return wraps;
        }
    }
}
