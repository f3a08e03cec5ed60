using System;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// One PIO state machine (datasheet 3.2). This file keeps its time; the other part of the class executes instructions.
    /// A tick is a cycle in which the clock divider lets it run. Ticks that do nothing but wait are counted, and not stepped.
    /// </summary>
    internal sealed partial class StateMachine
    {
        public const uint FifoDepth = 4;

        private const ulong Never = Timeline.Never;
        private const int FractionBits = 8;
        private const uint ReceiveStalled = 1, ReceiveUnderflow = 1 << 8, TransmitOverflow = 1 << 16, TransmitStalled = 1 << 24;

        private readonly PioEngine engine;
        private readonly Pins pins;
        private PioSettings settings;
        private PioOutlook outlook;

        /// <summary>The time of the first tick not yet counted, in 256ths of a cycle.</summary>
        private ulong nextTick;
        private ulong delayTicks;

        /// <summary>True while the instruction is stalled, and only a change from outside the machine can let it go on.</summary>
        private bool isAsleep;

        /// <summary>A jump to itself that is being repeated, with no other effect than to count X or Y down.</summary>
        private PioInstruction? spinning;

        /// <summary>An instruction written to SMx_INSTR, and one that OUT or MOV gave to execute.</summary>
        private PioInstruction? forced, injected;

        public StateMachine(PioEngine engine, Pins pins, int number) => (this.engine, this.pins, Number) = (engine, pins, number);

        public int Number { get; }

        public Fifo ToTransmit { get; } = new(FifoDepth);

        public Fifo Received { get; } = new(FifoDepth);

        public bool IsEnabled { get; private set; }

        public bool IsSticky => settings.IsSticky;

        public bool IsForcedStalled => forced != null && isStalled;

        public bool HasUntriedForced => forced != null && !isStalled;

        /// <summary>The cycle of the next <see cref="Step"/>.</summary>
        public ulong Due { get; private set; } = Never;

        /// <summary>A cycle before which the machine neither moves a word through a FIFO nor changes a flag.</summary>
        public ulong SignalCycle
        {
            get
            {
                if (Due == Never || outlook.SignalsDirectly || forced != null || injected != null)
                {
                    return Due;
                }
                ulong ticks = Math.Min(
                    settings.PullsItself ? ShiftsBefore(settings.PullThreshold - osrCount, outlook.WidestOut) : Never,
                    settings.PushesItself ? ShiftsBefore(settings.PushThreshold - isrCount, outlook.WidestIn) : Never);
                return ticks == Never ? Never : Due + ticks * (settings.Divisor >> FractionBits);

                static ulong ShiftsBefore(int bitsLeft, int widest) => bitsLeft <= 0 ? 0 : widest == 0 ? Never : (ulong)((bitsLeft - 1) / widest);
            }
        }

        /// <summary>Give it its settings next.</summary>
        public void Reset()
        {
            (IsEnabled, spinning, Pc, x, y, osr, Due) = (false, null, 0, 0, 0, 0, Never);
            nextTick = pins.Now + 1 << FractionBits;
            ToTransmit.Clear();
            Received.Clear();
            Restart();
        }

        public void Configure(in PioSettings changed)
        {
            Wake();
            if ((changed.JoinsForTransmit, changed.JoinsForReceive) != (settings.JoinsForTransmit, settings.JoinsForReceive))
            {
                ToTransmit.ClearAndResize(changed.JoinsForReceive ? 0 : changed.JoinsForTransmit ? 2 * FifoDepth : FifoDepth);
                Received.ClearAndResize(changed.JoinsForTransmit ? 0 : changed.JoinsForReceive ? 2 * FifoDepth : FifoDepth);
                engine.NoteMovedWord(Number);
            }
            settings = changed;
            written = settings.IsSticky ? written : default;
        }

        public void Control(bool enable, bool restart, bool restartDivider)
        {
            Wake();
            IsEnabled = enable;
            nextTick = restartDivider ? pins.Now + 1 << FractionBits : nextTick;
            if (restart)
            {
                Restart();
            }
        }

        /// <summary>It runs in the next cycle, whatever the divider, and even if the machine is not enabled (datasheet 3.5.7).</summary>
        public void Force(PioInstruction instruction)
        {
            Wake();
            (forced, isStalled) = (instruction, false);
        }

        public void Give(uint word)
        {
            engine.FifoErrors |= ToTransmit.TryAdd(word) ? 0 : TransmitOverflow << Number;
            Wake();
        }

        public uint Take()
        {
            engine.FifoErrors |= Received.TryTake(out uint word) ? 0 : ReceiveUnderflow << Number;
            Wake();
            return word;
        }

        /// <summary>Works out what the machine may do from here on, and returns the pins that it may read.</summary>
        public uint LookAhead()
        {
            outlook = default;
            if (IsEnabled)
            {
                outlook.Follow(Pc, engine.Memory, settings);
            }
            foreach (PioInstruction? waiting in new[] { forced, injected })
            {
                if (waiting is PioInstruction instruction)
                {
                    outlook.Include(instruction, engine.Memory, settings);
                }
            }
            return outlook.PinsRead;
        }

        /// <summary>Makes the machine look again at its next tick. Call it between cycles.</summary>
        public void Wake()
        {
            CountTicksThrough(pins.Now);
            isAsleep = false;
            Schedule(pins.Now);
        }

        public void WakeIfStalled()
        {
            if (isAsleep)
            {
                Wake();
            }
        }

        public void Step(ulong cycle)
        {
            if (forced != null)
            {
                CountTicksThrough(cycle);
                RunForced(forced.GetValueOrDefault());
            }
            else
            {
                CountTicksThrough(cycle - 1);
                nextTick += settings.Divisor;
                if (delayTicks == 0)
                {
                    RunNext();
                }
                else
                {
                    delayTicks--;
                    PullIfEmpty();
                }
            }
            WritePins();
            Schedule(cycle);
        }

        private void Restart()
        {
            (isr, isrCount, osrCount, delayTicks) = (0, 0, 32, 0);
            (forced, injected, written, sideSet) = (null, null, default, default);
            isStalled = isAsleep = awaitsOwnFlag = false;
        }

        private void Schedule(ulong cycle)
        {
            ulong idleTicks = delayTicks;
            if (spinning is PioInstruction jump)
            {
                idleTicks = jump.Condition == PioInstruction.JumpIf.Always ? Never : idleTicks + CounterOf(jump) * TicksOf(jump);
            }
            idleTicks = NeedsWord && !ToTransmit.IsEmpty ? 0 : idleTicks;
            Due = isAsleep ? Never
                : forced != null ? cycle + 1
                : !IsEnabled || idleTicks == Never ? Never
                : nextTick + idleTicks * settings.Divisor >> FractionBits;
        }

        /// <summary>Counts the ticks up to a cycle, in all of which the machine was disabled, delayed, stalled or spinning.</summary>
        private void CountTicksThrough(ulong cycle)
        {
            if (nextTick >> FractionBits <= cycle)
            {
                ulong ticks = ((cycle + 1 << FractionBits) - 1 - nextTick) / settings.Divisor + 1;
                nextTick += ticks * settings.Divisor;
                if (spinning is PioInstruction jump && ticks > delayTicks)
                {
                    ulong jumps = (ticks - delayTicks - 1) / TicksOf(jump) + 1;
                    delayTicks += jumps * TicksOf(jump);
                    CounterOf(jump) -= jump.Condition == PioInstruction.JumpIf.Always ? 0 : (uint)jumps;
                }
                delayTicks -= IsEnabled ? Math.Min(delayTicks, ticks) : 0;
            }
            spinning = null;
        }

        private ulong TicksOf(PioInstruction instruction) => 1 + (instruction.SideAndDelay & settings.DelayMask);

        private ref uint CounterOf(PioInstruction jump) => ref jump.Condition == PioInstruction.JumpIf.XCountsDown ? ref x : ref y;
    }
}
