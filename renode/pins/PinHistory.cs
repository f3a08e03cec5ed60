namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>The levels of the pads in the last four cycles up to their latest change, which is as far back as a synchroniser reads.</summary>
    internal struct PinHistory
    {
        private ulong changeCycle;
        private uint latest, oneBefore, twoBefore, threeBefore;

        public PinHistory(uint levels) => (changeCycle, latest, oneBefore, twoBefore, threeBefore) = (0, levels, levels, levels, levels);

        public void Add(ulong cycle, uint levels)
        {
            (threeBefore, twoBefore, oneBefore) = (At(cycle, 3), At(cycle, 2), At(cycle, 1));
            (changeCycle, latest) = (cycle, levels);
        }

        /// <summary>The levels up to three cycles before a cycle, which may not be before the latest change.</summary>
        public readonly uint At(ulong cycle, ulong cyclesBack) =>
            cycle - changeCycle >= cyclesBack ? latest : (changeCycle + cyclesBack - cycle) switch { 1 => oneBefore, 2 => twoBefore, _ => threeBefore };

        public readonly uint ChangedWithin(ulong cycle, ulong cyclesBack)
        {
            uint changed = 0;
            for (; cyclesBack > cycle - changeCycle; cyclesBack--)
            {
                changed |= At(cycle, cyclesBack) ^ latest;
            }
            return changed;
        }
    }
}
