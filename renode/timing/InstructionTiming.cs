namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>The core's costs that belong to no one row of <see cref="InstructionSet"/>, or that other classes also need.</summary>
    internal static class InstructionTiming
    {
        public const uint TakenBranchExtraCycles = 1;

        public const uint LoadCycles = 2;

        // Datasheet 2.4.3.6.1: from an interrupt to its handler, at worst. Tail-chaining is not modelled.
        public const uint ExceptionEntryCycles = 15;

        // Those 15 include the rest of the instruction that is under way. One of over three cycles is
        // abandoned on the chip and run again afterwards; the model finishes it first instead.
        public const uint MostCyclesWithinEntry = 2;

        /// <summary>More than any instruction takes: its fetch and nine words, all missing, and a return from an exception.</summary>
        public static uint MostCycles(uint missCycles) => 10 * (missCycles + 6) + 32;
    }
}
