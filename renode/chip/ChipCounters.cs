namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// The counts that belong to the whole chip. They lie in unmanaged memory just before each
    /// <see cref="CoreState"/>, so that translated code reaches them at a fixed offset too.
    /// </summary>
    internal struct ChipCounters
    {
        /// <summary>The chip's clock. The bus master that is running advances it.</summary>
        public ulong Cycles;

        /// <summary>Translated code starts no block that could end after this cycle.</summary>
        public ulong CycleLimit;

        public ulong FlashAccesses;
        public ulong FlashMisses;
        public ulong FlashStallCycles;

        /// <summary>The part of the stalls that was spent waiting for an edge of the flash clock.</summary>
        public ulong FlashClockWaitCycles;
    }
}
