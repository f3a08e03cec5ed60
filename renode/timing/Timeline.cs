using System;
using System.Collections.Generic;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// The chip's time. Every clock is worked out from the cycle counter, and not from Renode's
    /// time, which advances a quantum at a time. So no result depends on the host or on the quantum.
    /// </summary>
    internal sealed unsafe class Timeline
    {
        public const ulong Never = ulong.MaxValue;

        private readonly ChipCounters* counters;
        private readonly List<Alarm> alarms = new();
        private readonly Queue<Action> deferred = new();
        private Alarm? nextAlarm;
        private ulong? ringingCycle;

        public Timeline(ChipCounters* counters)
        {
            this.counters = counters;
            Cycles = new TickCounter(counters, 1, 1);
            Nanoseconds = new TickCounter(counters, 1, 1);
            ReferenceTicks = new TickCounter(counters, 0, 1);
        }

        public TickCounter Cycles { get; }

        public TickCounter Nanoseconds { get; }

        /// <summary>The watchdog's tick, normally a microsecond, which TIMER and SysTick share.</summary>
        public TickCounter ReferenceTicks { get; }

        public ulong SystemHz { get; private set; }

        public ulong NextAlarmCycle { get; private set; } = Never;

        /// <summary>The cycle at which the next alarm or deferred action is due. It may be in the past.</summary>
        public ulong NextEventCycle => deferred.Count > 0 ? counters->Cycles : NextAlarmCycle;

        /// <summary>The cycle of the event being handled. Alarms ring between instructions, so this may be before the present cycle.</summary>
        public ulong EventCycle => ringingCycle ?? counters->Cycles;

        public void SetClocks(ulong systemHz, ulong referenceTickHz)
        {
            SystemHz = systemHz;
            Nanoseconds.SetRate(1_000_000_000, systemHz);
            ReferenceTicks.SetRate(referenceTickHz, systemHz);
            Reschedule();
        }

        /// <summary>A counter that stands still until it is given a rate.</summary>
        public TickCounter NewCounter() => new(counters, 0, 1);

        public Alarm NewAlarm(Action ring)
        {
            alarms.Add(new Alarm(this, ring));
            return alarms[^1];
        }

        /// <summary>Does something as soon as the current instruction has finished.</summary>
        public void Defer(Action action)
        {
            deferred.Enqueue(action);
            Reschedule();
        }

        /// <summary>Makes the chip look at its masters again after the current instruction, since one may now have work.</summary>
        public void Stir()
        {
            if (deferred.Count == 0)
            {
                Defer(() => { });
            }
        }

        /// <summary>Runs the next deferred action, or else the alarm that is due first.</summary>
        public void RingNextAlarm()
        {
            ulong cycle = NextEventCycle;
            ringingCycle = cycle;
            try
            {
                if (deferred.TryDequeue(out Action? action))
                {
                    action();
                }
                else
                {
                    nextAlarm?.Ring();
                }
            }
            finally
            {
                ringingCycle = null;
                Reschedule();
            }
        }

        public void Reschedule()
        {
            NextAlarmCycle = deferred.Count > 0 ? 0 : Never;
            foreach (Alarm alarm in alarms)
            {
                if (alarm.IsSet && alarm.Cycle is var cycle && cycle < NextAlarmCycle)
                {
                    (NextAlarmCycle, nextAlarm) = (cycle, alarm);
                }
            }
        }
    }

    /// <summary>A count that rises by a fixed number of ticks in a fixed number of cycles.</summary>
    internal sealed unsafe class TickCounter
    {
        private readonly ChipCounters* counters;
        private ulong ticks;
        private ulong perCycles;
        private ulong startTick;
        private ulong startCycle;

        public TickCounter(ChipCounters* counters, ulong ticks, ulong perCycles)
        {
            this.counters = counters;
            (this.ticks, this.perCycles) = (ticks, perCycles);
        }

        public ulong Now => At(counters->Cycles);

        /// <summary>The count at a cycle. One before the last change of rate gives the count at that change.</summary>
        public ulong At(ulong cycle) => startTick + Scale(cycle - Math.Min(cycle, startCycle), ticks, perCycles, 0);

        public void SetRate(ulong newTicks, ulong newPerCycles)
        {
            if ((newTicks, newPerCycles) != (ticks, perCycles))
            {
                (startTick, startCycle, ticks, perCycles) = (Now, counters->Cycles, newTicks, newPerCycles);
            }
        }

        /// <summary>The first cycle at which the count has reached a value.</summary>
        public ulong CycleOf(ulong tick) =>
            tick <= startTick ? startCycle
            : ticks == 0 ? Timeline.Never
            : startCycle + Scale(tick - startTick, perCycles, ticks, ticks - 1);

        /// <summary>(value * times + bias) / over, with no overflow for rates below 2^32.</summary>
        private static ulong Scale(ulong value, ulong times, ulong over, ulong bias) =>
            times == over ? value : value / over * times + (value % over * times + bias) / over;
    }

    /// <summary>Calls back once, between two instructions, when a counter reaches a value.</summary>
    internal sealed class Alarm
    {
        private readonly Timeline timeline;
        private readonly Action ring;
        private TickCounter? counter;
        private ulong tick;

        public Alarm(Timeline timeline, Action ring) => (this.timeline, this.ring) = (timeline, ring);

        public bool IsSet => counter != null;

        public ulong Cycle => counter?.CycleOf(tick) ?? Timeline.Never;

        public void Set(TickCounter? on, ulong at)
        {
            (counter, tick) = (on, at);
            timeline.Reschedule();
        }

        public void Cancel() => Set(null, 0);

        public void Ring()
        {
            counter = null;
            ring();
        }
    }
}
