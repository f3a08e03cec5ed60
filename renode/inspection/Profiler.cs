using System.Collections.Generic;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// Counts each instruction's executions and cycles, beside the call tree's count by function.
    /// Translated code does its share of the counting: see RegionCompiler.Inspecting.cs.
    /// </summary>
    internal sealed unsafe class Profiler : Inspector, IFlashWatcher
    {
        private readonly Evictions evictions;
        private ulong stallCycles;

        /// <summary>The value of <see cref="UnstalledCycles"/> up to which every cycle has been charged to an address.</summary>
        private ulong accountedCycles;

        public Profiler(Core core, Brief brief) : base(core, brief) => evictions = new Evictions(core.Bus.Cache, Map);

        private ChipCounters* Counters => Core.Counters;

        private ulong UnstalledCycles => Counters->Cycles - stallCycles;

        /// <summary>The site of an instruction, given its cost when nothing delays it.</summary>
        public ref Site SiteOf(uint pc, uint usualCycles)
        {
            ref Site site = ref Map.At(pc);
            site.ExtraCycles += (long)site.Executions * ((long)site.UsualCycles - usualCycles); // code in SRAM may have changed
            site.UsualCycles = usualCycles;
            return ref site;
        }

        public override void Before(uint pc, Instruction instruction)
        {
            SiteOf(pc, instruction.Cycles(Core.Parameters)).Executions += State->Profiling;
            HasAccountedForAll();
        }

        public override void After(uint pc, Instruction instruction)
        {
            AccountForWaits(pc);
            base.After(pc, instruction);
        }

        public override void EnterHandler(uint interruptedPc, uint frame, uint entryCycles)
        {
            Charge(State->R[Instruction.Pc], entryCycles);
            HasAccountedForAll();
            base.EnterHandler(interruptedPc, frame, entryCycles);
        }

        public override void AccountForWaits(uint pc)
        {
            Charge(pc, UnstalledCycles - accountedCycles);
            HasAccountedForAll();
        }

        public override void HasAccountedForAll() => accountedCycles = UnstalledCycles;

        /// <summary>Makes a read of flash for the bus, and charges any stall to the instruction at the PC.</summary>
        public void ReadFlash(uint address, int endsInCycles, bool isCountedMiss)
        {
            ulong before = Counters->Cycles, misses = Counters->FlashMisses;
            evictions.BeforeRead(address);
            if (isCountedMiss)
            {
                Core.Bus.Cache.Miss(address, endsInCycles);
            }
            else
            {
                Core.Bus.Cache.Access(address, endsInCycles);
            }
            if (Counters->FlashMisses != misses)
            {
                ulong cycles = (Counters->Cycles - before) * State->Profiling;
                stallCycles += cycles;
                Map.At(State->R[Instruction.Pc]).StallCycles += cycles;
                Tree.Stall(cycles);
                evictions.AfterMiss(address, cycles);
            }
        }

        protected override void Begin()
        {
            State->Profiling = 1;
            HasAccountedForAll();
            evictions.ForgetIfFlushed();
        }

        protected override void End()
        {
            State->Profiling = 0;
            base.End();
        }

        protected override (string, object)[] TakeResults()
        {
            var sites = new List<object[]>();
            Map.Visit((uint address, ref Site site) =>
            {
                long cycles = (long)(site.Executions * site.UsualCycles + site.StallCycles) + site.ExtraCycles;
                if (cycles != 0)
                {
                    sites.Add(new object[] { address, site.Executions, cycles, site.StallCycles });
                }
                (site.Executions, site.ExtraCycles, site.StallCycles) = (0, 0, 0);
            });
            return new (string, object)[] { ("sites", Json.Rows(sites)), ("misses", evictions.Take()) };
        }

        private void Charge(uint pc, ulong cycles) => Map.At(pc).ExtraCycles += (long)(cycles * State->Profiling);
    }
}
