using System;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// A Cortex-M0+ as the RP2040 configures it: a master on the bus that it is given. It owns nothing that
    /// two cores would share. This file steps the core; the other parts of the class interpret and take exceptions.
    /// </summary>
    internal sealed unsafe partial class Core
    {
        private Sleep sleep;
        private bool arrivalHandled;
        private Inspector? inspector;

        /// <summary>The cycles that the interrupt now due has already waited for the last instruction to finish.</summary>
        private ulong interruptWaitedCycles;

        public Core(CoreState* state, Bus bus, Timeline timeline, TimingParameters parameters)
        {
            State = state;
            Counters = bus.Counters;
            (Bus, Timeline, Parameters) = (bus, timeline, parameters);
            Mpu = new Mpu(this);
            SysTick = new SysTick(timeline, Nvic);
            Memory = new CorePort(this, bus);
            Code = new CodeCache(this);
        }

        private enum Sleep
        {
            Awake,
            UntilInterrupt,
            UntilEvent,
        }

        /// <summary>Raised before the instruction at an address given to <see cref="CodeCache.Watch"/>.</summary>
        public event Action<uint>? Arrived;

        public CoreState* State { get; }

        public ChipCounters* Counters { get; }

        public Bus Bus { get; }

        public TimingParameters Parameters { get; }

        public Timeline Timeline { get; }

        public Nvic Nvic { get; } = new();

        public Mpu Mpu { get; }

        public SysTick SysTick { get; }

        public CorePort Memory { get; }

        public CodeCache Code { get; }

        public Inspector? Inspector
        {
            get => inspector;
            set
            {
                (inspector, Bus.FlashWatcher, State->Profiling) = (value, value as IFlashWatcher, 0);
                Bus.ForgetTranslations(); // translated code has the calls to its inspector built in
            }
        }

        /// <summary>False runs the reference interpreter alone. No count depends on it.</summary>
        public bool Translates { get; set; } = true;

        /// <summary>True makes BKPT halt, as under a debugger; false makes it a HardFault.</summary>
        public bool HaltsAtBreakpoints { get; set; }

        public bool IsAtBreakpoint { get; private set; }

        /// <summary>Set this to make <see cref="Chip.Run"/> return before the next instruction.</summary>
        public bool Interrupted { get; set; }

        public bool IsHalted => Interrupted || IsAtBreakpoint;

        /// <summary>True if the core sleeps, and nothing has happened that would wake it.</summary>
        public bool IsAsleep => sleep != Sleep.Awake && !CanWake;

        private bool CanWake => sleep == Sleep.UntilEvent
            ? Nvic.Event || Nvic.NextException(primask) != 0
            : Nvic.NextException(primask: false) != 0;

        /// <summary>Resets the core, which then starts from the boot ROM's vector table. Counters run on.</summary>
        public void Reset()
        {
            inspector?.Reset();
            Nvic.Reset();
            Mpu.Reset();
            SysTick.Reset();
            new Span<uint>(State->R, 16).Clear();
            State->Apsr = 0;
            (CurrentException, VectorTable, sleep) = (0, 0, Sleep.Awake);
            primask = unprivilegedThread = onProcessStack = SleepsOnExit = IsAtBreakpoint = false;
            State->R[Instruction.Sp] = Memory.ReadVector(0);
            StartAt(Memory.ReadVector(4));
        }

        /// <summary>Continues from an address, whose bit 0 is the Thumb bit.</summary>
        public void StartAt(uint address)
        {
            thumb = (address & 1) != 0;
            State->R[Instruction.Pc] = address & ~1u;
            State->Buffered = 0;
            arrivalHandled = false;
        }

        public void Resume() => Interrupted = IsAtBreakpoint = false;

        /// <summary>Called before an alarm rings, to note how long an interrupt that it raises will already have waited.</summary>
        public void BeforeAlarm(ulong dueCycle)
        {
            if (Nvic.NextException(primask) == 0)
            {
                interruptWaitedCycles = Counters->Cycles - dueCycle;
            }
        }

        /// <summary>Called when the chip lets cycles pass while the core sleeps.</summary>
        public void Doze(ulong cycles)
        {
            interruptWaitedCycles = 0;
            inspector?.Sleep(cycles);
        }

        /// <summary>
        /// Steps a core that is awake: it takes an exception, or executes an instruction. If it may translate,
        /// it first runs any translated code at the PC, up to <see cref="ChipCounters.CycleLimit"/>.
        /// </summary>
        public void Advance(bool mayTranslate)
        {
            ulong waitedCycles = interruptWaitedCycles;
            interruptWaitedCycles = 0;
            if (sleep != Sleep.Awake)
            {
                Nvic.Event &= sleep != Sleep.UntilEvent;
                sleep = Sleep.Awake;
            }
            if (Nvic.NextException(primask) is int exception and not 0)
            {
                // Only an interpreted instruction can be under way when an alarm is due. Its remaining cycles
                // overlap the exception entry, but its wait states do not.
                uint finishingCycles = Math.Clamp(lastInstructionCycles, 1, 1 + InstructionTiming.MostCyclesWithinEntry) - 1;
                TakeException(exception, spentCycles: (uint)Math.Min(waitedCycles, finishingCycles));
                return;
            }
            bool translates = mayTranslate && Translates && thumb && !Mpu.GuardsMemory;
            if (!translates || Code.Run(afterJump: jumped) == CodeCache.Outcome.Interpret)
            {
                InterpretOrFault();
            }
        }

        private void InterpretOrFault()
        {
            if (!arrivalHandled && Code.IsWatched(Pc))
            {
                arrivalHandled = true;
                Arrived?.Invoke(Pc);
                inspector?.Arrive(Pc);
                if (Interrupted)
                {
                    return;
                }
            }
            arrivalHandled = false;
            try
            {
                Interpret();
            }
            catch (Fault fault)
            {
                TakeHardFault(fault);
            }
        }
    }
}
