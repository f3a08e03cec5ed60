namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// What each instruction costs with no wait states: the instruction summary in RP2040
    /// datasheet 2.4.3.3, which is the Cortex-M0+ manual's. Wait states belong to the memory system.
    /// </summary>
    internal static class InstructionTiming
    {
        public const uint TakenBranchExtraCycles = 1;

        public const uint LoadCycles = 2;

        // Datasheet 2.4.3.6.1: from an interrupt to its handler, at worst. Tail-chaining is not modelled.
        public const uint ExceptionEntryCycles = 15;

        // Those 15 include the rest of the instruction that is under way. One of over three cycles is
        // abandoned on the chip and run again afterwards; the model finishes it first instead.
        public const uint MostCyclesWithinEntry = 2;

        // Measured on silicon: see [interrupt] in firmware/probes/silicon.toml.
        public const uint InterruptLineCycles = 1;

        public static uint Cycles(in Instruction i, TimingParameters parameters) => i.Op switch
        {
            Op.Muls => parameters.MultiplyCycles,
            >= Op.Ldr and <= Op.Strb => LoadCycles,
            Op.Pop when i.Jumps => 3 + (uint)i.ListLength,
            >= Op.Ldm and <= Op.Pop => 1 + (uint)i.ListLength,
            Op.Add or Op.Mov when i.Jumps => 2,
            Op.B or Op.Bx or Op.Blx or Op.Wfi or Op.Wfe => 2,
            Op.Bl or Op.Mrs or Op.Msr or Op.Barrier => 3,
            _ => 1,
        };
    }
}
