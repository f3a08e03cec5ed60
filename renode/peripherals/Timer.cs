namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>TIMER (datasheet 4.6): a 64-bit count of watchdog ticks, with four alarms on IRQ 0 to 3.</summary>
    public sealed class Timer : RegisterBlock
    {
        private const string Alarms = "ALARM_0 ALARM_1 ALARM_2 ALARM_3";

        private readonly InterruptLines lines;
        private readonly TickCounter ticks;
        private readonly Alarm[] alarms = new Alarm[4];
        private readonly Register enabled;
        private readonly Register forced;
        private readonly Register[] times = new Register[4];
        private ulong zeroTick;
        private ulong? pausedAt;
        private uint armed;
        private uint writtenLow;
        private uint latchedHigh;
        private uint raised;

        public Timer(Cpu cpu) : base("TIMER")
        {
            lines = cpu.Chip.Interrupts;
            ticks = cpu.Chip.Timeline.ReferenceTicks;

            Define(0x00, "TIMEHW").Command().OnWrite(high => SetTime((ulong)high << 32 | writtenLow, pausedAt != null));
            Define(0x04, "TIMELW").Command().OnWrite(low => writtenLow = low);
            Define(0x08, "TIMEHR").Status(() => latchedHigh);
            Define(0x0C, "TIMELR").Status(() =>
            {
                latchedHigh = (uint)(Now >> 32);
                return (uint)Now;
            });
            for (int index = 0; index < alarms.Length; index++)
            {
                (int number, uint bit) = (index, 1u << index);
                alarms[index] = cpu.Chip.Timeline.NewAlarm(() =>
                {
                    armed &= ~bit;
                    SetRaised(raised | bit);
                });
                times[index] = Define(0x10 + 4 * (uint)index, $"ALARM{index}").Obeyed().OnWrite(_ =>
                {
                    armed |= bit;
                    Schedule(number);
                });
            }
            Define(0x20, "ARMED", ":0-3").Command().OnRead(() => armed).OnWrite(Disarm);
            Define(0x24, "TIMERAWH").Status(() => (uint)(Now >> 32));
            Define(0x28, "TIMERAWL").Status(() => (uint)Now);
            Define(0x2C, "DBGPAUSE", "DBG0:1 DBG1", 7).Inert("a debugger halts all of the simulated chip");
            Define(0x30, "PAUSE", ":0").Obeyed().OnWrite(pause => SetTime(Now, isPaused: pause != 0));
            Define(0x34, "INTR", Alarms).Command().OnRead(() => raised).OnWrite(bits => SetRaised(raised & ~bits));
            enabled = Define(0x38, "INTE", Alarms).Obeyed().OnWrite(_ => SetRaised(raised));
            forced = Define(0x3C, "INTF", Alarms).Obeyed().OnWrite(_ => SetRaised(raised));
            Define(0x40, "INTS", Alarms).Status(() => Interrupts);
        }

        private ulong Now => IsHeldInReset ? 0 : pausedAt ?? ticks.Now - zeroTick;

        // The SDK forces an interrupt through INTF whether or not INTE enables it.
        private uint Interrupts => raised & enabled.Value | forced.Value;

        public override void Reset()
        {
            base.Reset();
            (zeroTick, pausedAt, writtenLow, latchedHigh) = (ticks.Now, null, 0, 0);
            Disarm(uint.MaxValue);
            SetRaised(0);
        }

        private void SetTime(ulong time, bool isPaused)
        {
            (zeroTick, pausedAt) = (ticks.Now - time, isPaused ? time : null);
            for (int index = 0; index < alarms.Length; index++)
            {
                Schedule(index);
            }
        }

        // An alarm matches the low word, so one set for the past rings after the wrap.
        private void Schedule(int index)
        {
            uint ticksToGo = times[index].Value - (uint)Now;
            bool willRing = (armed >> index & 1) != 0 && (pausedAt == null || ticksToGo == 0);
            alarms[index].Set(willRing ? ticks : null, ticks.Now + ticksToGo);
        }

        private void Disarm(uint bits)
        {
            armed &= ~bits;
            for (int index = 0; index < alarms.Length; index++)
            {
                if ((bits >> index & 1) != 0)
                {
                    alarms[index].Cancel();
                }
            }
        }

        private void SetRaised(uint bits)
        {
            raised = bits;
            for (int irq = 0; irq < alarms.Length; irq++)
            {
                lines.Set(irq, (Interrupts >> irq & 1) != 0);
            }
        }
    }
}
