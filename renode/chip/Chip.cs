using System;
using System.Runtime.InteropServices;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// The RP2040, with no tie to Renode. It owns what its bus masters share: the clock and the alarms,
    /// the interrupt lines, and the bus. It runs those masters, of which core 0 is the only one modelled.
    /// </summary>
    internal sealed unsafe class Chip : IDisposable
    {
        /// <summary>How far translated code may run past the cycle given to <see cref="Run"/>, to finish its block.</summary>
        private const ulong OvershootCycles = 8192;

        public Chip(MemoryMap map, IDevices devices)
        {
            Counters = (ChipCounters*)NativeMemory.AllocZeroed((nuint)(sizeof(ChipCounters) + sizeof(CoreState)));
            Timeline = new Timeline(Counters);
            Interrupts = new InterruptLines(Timeline);
            Bus = new Bus(Counters, map, devices, Parameters);
            Core = new Core((CoreState*)(Counters + 1), Bus, Timeline, Parameters);
            Interrupts.Connect(Core.Nvic.SetLines);
        }

        /// <summary>Raised before time passes with every master asleep.</summary>
        public event Action? Sleeping;

        public ChipCounters* Counters { get; }

        public TimingParameters Parameters { get; } = new();

        public Timeline Timeline { get; }

        public InterruptLines Interrupts { get; }

        public DataRequests Requests { get; } = new();

        public Bus Bus { get; }

        public Core Core { get; }

        /// <summary>True if only something outside the chip can wake it.</summary>
        public bool IsWaitingForInput => Core.IsAsleep && Timeline.NextAlarmCycle == Timeline.Never;

        /// <summary>Runs until at least the given cycle, or until the core halts.</summary>
        public void Run(ulong endCycle)
        {
            Core.Resume();
            while (Counters->Cycles < endCycle && !Core.IsHalted)
            {
                if (AttendToEvents(endCycle))
                {
                    Counters->CycleLimit = Math.Min(Timeline.NextAlarmCycle, endCycle + OvershootCycles);
                    Core.Advance(mayTranslate: true);
                }
            }
        }

        /// <summary>Executes one instruction, takes one exception, or sleeps for one cycle.</summary>
        public void Step()
        {
            Core.Resume();
            if (AttendToEvents(Counters->Cycles + 1))
            {
                Core.Advance(mayTranslate: false);
            }
        }

        public void Dispose()
        {
            Bus.Dispose();
            NativeMemory.Free(Counters);
        }

        /// <summary>Rings the alarms that are due. If every master is still asleep, lets time pass and returns false.</summary>
        private bool AttendToEvents(ulong endCycle)
        {
            while (Counters->Cycles >= Timeline.NextAlarmCycle)
            {
                Core.BeforeAlarm(Timeline.NextEventCycle);
                Timeline.RingNextAlarm();
            }
            if (!Core.IsAsleep)
            {
                return true;
            }
            if (Core.HaltsAtBreakpoints && IsWaitingForInput)
            {
                Core.Interrupted = true; // so that the count stops where the program did
                return false;
            }
            Sleeping?.Invoke();
            ulong wakeCycle = Math.Min(endCycle, Timeline.NextAlarmCycle);
            Core.Doze(wakeCycle - Counters->Cycles);
            Counters->Cycles = wakeCycle;
            return false;
        }
    }
}
