using System.Runtime.CompilerServices;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>Runs a region from one of its blocks. Returns an index into its handovers, or LeftRegion.</summary>
    internal unsafe delegate int RegionMethod(CoreState* state, byte* sram, byte* resident, byte* sramCode, int block);

    internal sealed class TranslatedRegion
    {
        public const int LeftRegion = -1;

        public readonly RegionMethod Enter;
        public readonly Handover[] Handovers;

        public TranslatedRegion(RegionMethod enter, Handover[] handovers) => (Enter, Handovers) = (enter, handovers);
    }

    /// <summary>What a block has cost so far. Translated code adds it to the counters once, at the block's end.</summary>
    internal struct Tally
    {
        public uint Cycles;
        public uint Instructions;
        public uint Multiplies;
        public uint FlashAccesses;
        public uint LastInstructionCycles;
    }

    /// <summary>A point at which translated code leaves an instruction, not yet begun, to the interpreter.</summary>
    internal readonly unsafe struct Handover
    {
        private readonly uint pc;
        private readonly Tally tally;
        private readonly bool? buffered;

        public Handover(uint pc, Tally tally, bool? buffered) => (this.pc, this.tally, this.buffered) = (pc, tally, buffered);

        public void Apply(CoreState* state, ChipCounters* counters)
        {
            state->R[Instruction.Pc] = pc;
            counters->Cycles += tally.Cycles;
            state->Instructions += tally.Instructions;
            state->RomInstructions += MemoryMap.IsRom(pc) ? tally.Instructions : 0;
            state->LastInstructionCycles = tally.Instructions == 0 ? state->LastInstructionCycles : tally.LastInstructionCycles;
            state->Multiplies += tally.Multiplies;
            counters->FlashAccesses += tally.FlashAccesses;
            state->Buffered = buffered switch { true => 1, false => 0, null => state->Buffered };
        }
    }

    /// <summary>
    /// The methods that translated code calls, through the first argument of every region's method.
    /// Those that call an inspector are used only by code that was translated while one was attached.
    /// </summary>
    internal sealed unsafe class RegionHelpers
    {
        private readonly Core core;
        private readonly FlashCache cache;
        private readonly Bus bus;
        private readonly MemoryMap map;
        private readonly CallTree? tree;
        private readonly Profiler? profiler;
        private readonly LeakFinder? leakFinder;

        public RegionHelpers(Core core)
        {
            (this.core, cache, bus, map) = (core, core.Bus.Cache, core.Bus, core.Bus.Map);
            (tree, profiler, leakFinder) = (core.Inspector?.Tree, core.Inspector as Profiler, core.Inspector as LeakFinder);
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        public void Miss(uint address, int endsInCycles) => cache.Miss(address, endsInCycles);

        [MethodImpl(MethodImplOptions.NoInlining)]
        public void ProfiledMiss(uint address, int endsInCycles) => profiler!.ReadFlash(address, endsInCycles, isCountedMiss: true);

        [MethodImpl(MethodImplOptions.NoInlining)]
        public void Move(uint from, uint to, Transfer how) => tree!.Move(from, to, how);

        [MethodImpl(MethodImplOptions.NoInlining)]
        public void FollowSecrets(uint pc, long instruction) => leakFinder!.Before(pc, Unsafe.As<long, Instruction>(ref instruction));

        /// <summary>Locates consecutive aligned reads of flash or ROM. Null for any others.</summary>
        [MethodImpl(MethodImplOptions.NoInlining)]
        public byte* Locate(uint address, uint bytesEach, uint reads) => ArePlain(address, bytesEach, reads) ? map.Locate(address) : null;

        /// <summary>As <see cref="Locate"/>, and charges for the reads, which end one cycle after another.</summary>
        [MethodImpl(MethodImplOptions.NoInlining)]
        public byte* Read(uint address, uint bytesEach, uint reads, int endsInCycles)
        {
            if (!ArePlain(address, bytesEach, reads))
            {
                return null;
            }
            for (uint read = 0; read < reads && MemoryMap.IsFlash(address); read++)
            {
                bus.Charge(core, address + read * bytesEach, Access.Read, endsInCycles + (int)read);
            }
            return map.Locate(address);
        }

        private static bool ArePlain(uint address, uint bytesEach, uint reads) =>
            (address & (bytesEach - 1)) == 0 && MemoryMap.IsMemory(address) && MemoryMap.IsMemory(address + (reads - 1) * bytesEach);
    }
}
