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
        private ulong zeroTick;
        private uint latchedHigh;
        private uint raised;

        public Timer(Cpu cpu) : base("TIMER")
        {
            lines = cpu.Chip.Interrupts;
            ticks = cpu.Chip.Timeline.ReferenceTicks;

            Define(0x00, "TIMEHW").Lacking("setting TIMER's time");
            Define(0x04, "TIMELW").Lacking("setting TIMER's time");
            Define(0x08, "TIMEHR").Status(() => latchedHigh);
            Define(0x0C, "TIMELR").Status(() =>
            {
                latchedHigh = (uint)(Now >> 32);
                return (uint)Now;
            });
            for (int index = 0; index < alarms.Length; index++)
            {
                uint bit = 1u << index;
                Alarm alarm = alarms[index] = cpu.Chip.Timeline.NewAlarm(() => SetRaised(raised | bit));

                // An alarm matches the low word, so one set for the past rings after the wrap.
                Define(0x10 + 4 * (uint)index, $"ALARM{index}").Obeyed().OnWrite(time => alarm.Set(ticks, ticks.Now + (time - (uint)Now)));
            }
            Define(0x20, "ARMED", ":0-3").Command().OnRead(Armed).OnWrite(Disarm);
            Define(0x24, "TIMERAWH").Status(() => (uint)(Now >> 32));
            Define(0x28, "TIMERAWL").Status(() => (uint)Now);
            Define(0x2C, "DBGPAUSE", "DBG0:1 DBG1", 7).Inert("a debugger halts all of the simulated chip");
            Define(0x30, "PAUSE", ":0").Refused("PAUSE", "pausing TIMER");
            Define(0x34, "INTR", Alarms).Command().OnRead(() => raised).OnWrite(bits => SetRaised(raised & ~bits));
            enabled = Define(0x38, "INTE", Alarms).Obeyed().OnWrite(_ => SetRaised(raised));
            forced = Define(0x3C, "INTF", Alarms).Obeyed().OnWrite(_ => SetRaised(raised));
            Define(0x40, "INTS", Alarms).Status(() => Interrupts);
        }

        private ulong Now => IsHeldInReset ? 0 : ticks.Now - zeroTick;

        // The SDK forces an interrupt through INTF whether or not INTE enables it.
        private uint Interrupts => raised & enabled.Value | forced.Value;

        public override void Reset()
        {
            base.Reset();
            (zeroTick, latchedHigh) = (ticks.Now, 0);
            Disarm(uint.MaxValue);
            SetRaised(0);
        }

        private uint Armed()
        {
            uint bits = 0;
            for (int index = 0; index < alarms.Length; index++)
            {
                bits |= alarms[index].IsSet ? 1u << index : 0;
            }
            return bits;
        }

        private void Disarm(uint bits)
        {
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
