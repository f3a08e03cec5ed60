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
    }
}
