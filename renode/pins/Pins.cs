using System;
using System.Linq;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// GPIO 0 to 29: what drives each pad, and who reads it. A word here has a bit for each pin.
    ///
    /// The blocks on the pins run behind the cores. They are brought up to date, in the order of their cycles, when a register
    /// of one is accessed, and by an alarm when one could raise an interrupt or a DMA request. A level that is driven in one
    /// cycle can be read in the next, so the order within a cycle does not matter.
    /// </summary>
    internal sealed class Pins
    {
        public const int Count = 30;
        public const uint All = (1u << Count) - 1;

        // Datasheet 3.5.6.3, and SYSCFG's PROC_IN_SYNC_BYPASS: a synchroniser delays an input by two cycles.
        private const ulong DirectCycles = 1, SynchronisedCycles = DirectCycles + 2;

        private readonly Timeline timeline;
        private readonly Alarm alarm;
        private PinUser[] users = Array.Empty<PinUser>();
        private PinSettings settings;
        private PinHistory history;
        private uint watched;
        private ulong firstDue = Timeline.Never, alarmCycle = Timeline.Never;
        private bool isRunning;

        /// <summary>The cycle to which the users are being brought, and the last that the user now stepping may run alone.</summary>
        private ulong targetCycle, aloneUntilCycle;

        public Pins(Timeline timeline, PinSettings settings)
        {
            (this.timeline, this.settings) = (timeline, settings);
            alarm = timeline.NewAlarm(() =>
            {
                alarmCycle = Timeline.Never;
                CatchUp();
                Plan();
            });
        }

        /// <summary>The cycle that the users have reached.</summary>
        public ulong Now { get; private set; }

        /// <summary>What the selected functions put out, before the overrides.</summary>
        public uint Outputs { get; private set; }

        public uint Enables { get; private set; }

        public uint Levels { get; private set; }

        public Wires Wires { get; } = new();

        /// <summary>Set it and then call <see cref="Plan"/>.</summary>
        public PinRecorder? Recorder { get; set; }

        /// <summary>The pins as a block with no synchroniser reads them.</summary>
        public uint Direct => settings.Sense(history.At(Now, DirectCycles));

        public uint Synchronised => settings.Sense(history.At(Now, SynchronisedCycles));

        /// <summary>The pins as the interrupt logic reads them.</summary>
        public uint ForInterrupts => settings.Interrupt.Apply(history.At(Now, SynchronisedCycles) & settings.InputEnables);

        /// <summary>The pins whose input can change, since it is enabled.</summary>
        public uint Sensed => settings.InputEnables;

        private uint AlwaysWatched => Recorder != null ? All : Wires.Joined;

        public uint Read(uint bypassed) => bypassed == 0 ? Synchronised : Direct & bypassed | Synchronised & ~bypassed;

        /// <summary>True if no change of these pins is still on its way through a synchroniser.</summary>
        public bool AreSettled(uint pins) => (history.ChangedWithin(Now, SynchronisedCycles) & pins) == 0;

        public void Add(PinUser user) => users = users.Append(user).ToArray();

        /// <summary>Takes new settings of the pins or the pads.</summary>
        public void Configure(PinSettings changed)
        {
            CatchUp();
            (settings, Outputs, Enables) = (changed, 0, 0);
            foreach (PinUser user in users)
            {
                user.Connected = user.Function == PinFunction.None ? 0 : settings.WithFunction((uint)user.Function) & user.Reachable;
                (Outputs, Enables) = (Outputs | user.Outputs & user.Connected, Enables | user.Enables & user.Connected);
            }
            Resolve();
            foreach (PinUser user in users)
            {
                user.Reconnect();
                if (user.Watched != 0)
                {
                    user.Notice(); // an override changes an input, though the pad stays as it was
                }
            }
            Plan();
        }

        /// <summary>Lets every pad that nothing drives or pulls up fall, as at power-on.</summary>
        public void Discharge()
        {
            Levels = 0;
            Resolve();
            history = new PinHistory(Levels);
            Recorder?.Record(timeline.Nanoseconds.At(Now), Levels);
        }

        public void Drive(PinUser user, uint outputs, uint enables)
        {
            uint flipped = (outputs ^ user.Outputs) & user.Connected, turned = (enables ^ user.Enables) & user.Connected;
            (user.Outputs, user.Enables) = (outputs, enables);
            if ((flipped | turned) != 0)
            {
                (Outputs, Enables) = (Outputs ^ flipped, Enables ^ turned);
                Resolve();
            }
        }

        /// <summary>Call it before reading or changing a user, and <see cref="Plan"/> after a change.</summary>
        public void CatchUp() => RunUntil(timeline.EventCycle);

        public void RunUntil(ulong cycle)
        {
            if (isRunning || cycle <= Now)
            {
                return;
            }
            targetCycle = cycle;
            if (firstDue <= cycle)
            {
                RunUsers();
            }
            Now = cycle;
            Wires.CheckForShort(Now);
        }

        /// <summary>Lets the user now stepping go on to a later cycle, if no other has work before that.</summary>
        public bool TryAdvance(ulong cycle)
        {
            bool may = cycle <= aloneUntilCycle;
            Now = may ? cycle : Now;
            return may;
        }

        /// <summary>
        /// When to step a user that can work out its outputs for any cycle, given the cycle of their next edge.
        /// While nothing watches those pins, it skips all the edges that no reader can see any more.
        /// </summary>
        public ulong StepForEdge(ulong edgeCycle, uint pins) =>
            pins == 0 ? Timeline.Never
            : (pins & watched) != 0 ? edgeCycle
            : Math.Max(edgeCycle, targetCycle - Math.Min(targetCycle, SynchronisedCycles));

        /// <summary>Sets the alarm for the first cycle at which a user could signal, or could change a pin on which a signal depends.</summary>
        public void Plan()
        {
            if (isRunning)
            {
                return;
            }
            ulong cycle = firstDue = Timeline.Never;
            uint urgent = 0;
            watched = AlwaysWatched;
            foreach (PinUser user in users)
            {
                (firstDue, watched) = (Math.Min(firstDue, user.Due), watched | user.Watched);
                if (user.Signals)
                {
                    (cycle, urgent) = (Math.Min(cycle, user.SignalCycle), urgent | user.SignalPins);
                }
            }
            for (uint known = 0; known != urgent;)
            {
                known = urgent = Wires.Spread(urgent);
                foreach (PinUser user in users)
                {
                    if ((user.Connected & known) != 0)
                    {
                        (cycle, urgent) = (Math.Min(cycle, user.Due), urgent | user.Watched);
                    }
                }
            }
            if (cycle != alarmCycle)
            {
                alarmCycle = cycle;
                alarm.Set(cycle == Timeline.Never ? null : timeline.Cycles, cycle);
            }
        }

        private void RunUsers()
        {
            isRunning = true;
            try
            {
                while (Earliest() is PinUser user)
                {
                    (Now, user.Due) = (Math.Max(Now, user.Due), Timeline.Never);
                    uint before = user.Watched;
                    user.Step();
                    if (user.Watched != before)
                    {
                        watched = users.Aggregate(AlwaysWatched, (pins, each) => pins | each.Watched);
                    }
                }
            }
            finally
            {
                isRunning = false;
                Plan();
            }
        }

        private PinUser? Earliest()
        {
            PinUser? earliest = null;
            ulong first = targetCycle + 1;
            aloneUntilCycle = targetCycle;
            foreach (PinUser user in users)
            {
                aloneUntilCycle = Math.Min(aloneUntilCycle, Math.Max(first, user.Due));
                if (user.Due < first)
                {
                    (earliest, first) = (user, user.Due);
                }
            }
            return earliest;
        }

        private void Resolve()
        {
            uint levels = settings.Levels(Outputs, Enables, Levels) & All;
            if (Wires.Joined != 0)
            {
                levels = Wires.Join(levels, settings.Driven(Enables), settings, Now);
            }
            uint changed = levels ^ Levels;
            if (changed == 0)
            {
                return;
            }
            Levels = levels;
            history.Add(Now, levels);
            if ((changed & watched) != 0)
            {
                Announce(changed);
            }
        }

        private void Announce(uint changed)
        {
            Recorder?.Record(timeline.Nanoseconds.At(Now), Levels);
            foreach (PinUser user in users)
            {
                if ((user.Watched & changed) != 0)
                {
                    user.Notice();
                    aloneUntilCycle = Math.Min(aloneUntilCycle, user.Due);
                }
            }
            Plan();
        }
    }
}
