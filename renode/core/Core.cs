using System;
using System.Runtime.InteropServices;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// A Cortex-M0+ as the RP2040 configures it, counting cycles. It does not depend on Renode.
    /// This file runs it; its other parts hold the interpreter and the exception model.
    /// </summary>
    internal sealed unsafe partial class Core : IDisposable
    {
        /// <summary>How far translated code may run past the end of a slice, to finish its block.</summary>
        private const ulong OvershootCycles = 8192;

        private Sleep sleep;
        private bool arrivalHandled;
        private Inspector inspector;

        public Core(MemoryMap map, IDevices devices, TimingParameters parameters)
        {
            State = (CoreState*)NativeMemory.AllocZeroed((nuint)sizeof(CoreState));
            Parameters = parameters;
            Timeline = new Timeline(State);
            Nvic = new Nvic(Timeline);
            Mpu = new Mpu(this);
            SysTick = new SysTick(Timeline, Nvic);
            Cache = new FlashCache(State, parameters);
            Memory = new MemorySystem(this, map, devices, new SystemControlSpace(this));
            Code = new CodeCache(this);
        }

        private enum Sleep
        {
            Awake,
            UntilInterrupt,
            UntilEvent,
        }

        /// <summary>Raised before the instruction at an address given to <see cref="CodeCache.Watch"/>.</summary>
        public event Action<uint> Arrived;

        /// <summary>Raised before time passes in a sleep.</summary>
        public event Action Sleeping;

        public CoreState* State { get; }

        public TimingParameters Parameters { get; }

        public Timeline Timeline { get; }

        public Nvic Nvic { get; }

        public Mpu Mpu { get; }

        public SysTick SysTick { get; }

        public FlashCache Cache { get; }

        public MemorySystem Memory { get; }

        public CodeCache Code { get; }

        public Inspector Inspector
        {
            get => inspector;
            set
            {
                (inspector, Profiler, State->Profiling) = (value, value as Profiler, 0);
                Code.Clear(); // translated code works for the inspector that it was made for
            }
        }

        /// <summary>The inspector, if it is the profiler, which must see each read of flash.</summary>
        public Profiler Profiler { get; private set; }

        /// <summary>False runs the reference interpreter alone. No count depends on it.</summary>
        public bool Translates { get; set; } = true;

        /// <summary>True makes BKPT halt, as under a debugger; false makes it a HardFault.</summary>
        public bool HaltsAtBreakpoints { get; set; }

        public bool IsAtBreakpoint { get; private set; }

        /// <summary>Set this to make <see cref="Run"/> return before the next instruction.</summary>
        public bool Interrupted { get; set; }

        /// <summary>True if only something outside the chip can wake the core.</summary>
        public bool IsWaitingForInput => sleep != Sleep.Awake && !CanWake && Timeline.NextAlarmCycle == Timeline.Never;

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

        /// <summary>Runs until at least the given cycle, a breakpoint, or <see cref="Interrupted"/>.</summary>
        public void Run(ulong endCycle)
        {
            Interrupted = IsAtBreakpoint = false;
            while (State->Cycles < endCycle && !Interrupted && !IsAtBreakpoint)
            {
                if (!Attend(endCycle))
                {
                    continue;
                }
                if (Translates && thumb && !Mpu.GuardsMemory)
                {
                    State->CycleLimit = Math.Min(Timeline.NextAlarmCycle, endCycle + OvershootCycles);
                    if (Code.Run(afterJump: jumped) == CodeCache.Outcome.Ran)
                    {
                        continue;
                    }
                }
                InterpretOrFault();
            }
        }

        /// <summary>Executes one instruction, or takes one exception.</summary>
        public void Step()
        {
            Interrupted = IsAtBreakpoint = false;
            if (Attend(State->Cycles + 1))
            {
                InterpretOrFault();
            }
        }

        public void Dispose()
        {
            Cache.Dispose();
            Code.Dispose();
            NativeMemory.Free(State);
        }

        /// <summary>Deals with alarms, sleep and exceptions. True if an instruction comes next.</summary>
        private bool Attend(ulong endCycle)
        {
            uint spentCycles = State->Cycles >= Timeline.NextAlarmCycle ? RingAlarms() : 0;
            if (sleep != Sleep.Awake)
            {
                if (!CanWake)
                {
                    if (HaltsAtBreakpoints && IsWaitingForInput)
                    {
                        Interrupted = true; // so that the count stops where the program did
                        return false;
                    }
                    Sleeping?.Invoke();
                    ulong wakeCycle = Math.Min(endCycle, Timeline.NextAlarmCycle);
                    inspector?.Sleep(wakeCycle - State->Cycles);
                    State->Cycles = wakeCycle;
                    return false;
                }
                Nvic.Event &= sleep != Sleep.UntilEvent;
                sleep = Sleep.Awake;
            }
            int exception = Nvic.NextException(primask);
            if (exception != 0)
            {
                TakeException(exception, spentCycles);
            }
            return exception == 0;
        }

        /// <summary>Rings those that are due. If one interrupts, returns how much of its entry has already passed.</summary>
        private uint RingAlarms()
        {
            ulong lateCycles = 0;
            while (State->Cycles >= Timeline.NextAlarmCycle)
            {
                bool wasInterrupted = Nvic.NextException(primask) != 0;
                ulong cycle = Timeline.RingNextAlarm();
                lateCycles = wasInterrupted ? lateCycles : State->Cycles - cycle;
            }

            // An alarm can fall inside an instruction only if it was interpreted. Its wait states delay the entry.
            uint finishingCycles = Math.Clamp(lastInstructionCycles, 1, 1 + InstructionTiming.MostCyclesWithinEntry) - 1;
            return (uint)Math.Min(lateCycles, finishingCycles);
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
