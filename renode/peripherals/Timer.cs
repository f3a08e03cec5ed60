namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>TIMER (datasheet 4.6): a 64-bit count of watchdog ticks, with four alarms on IRQ 0 to 3.</summary>
    public sealed class Timer : RegisterBlock
    {
        private readonly Nvic nvic;
        private readonly TickCounter ticks;
        private readonly Alarm[] alarms = new Alarm[4];
        private readonly Register enabled;
        private readonly Register forced;
        private ulong zeroTick;
        private uint latchedHigh;
        private uint raised;

        public Timer(Cpu cpu) : base("TIMER")
        {
            nvic = cpu.Core.Nvic;
            ticks = cpu.Core.Timeline.ReferenceTicks;

            Lacking(0x00, "setting TIMER's time");
            Lacking(0x04, "setting TIMER's time");
            Computed(0x08, () => latchedHigh);
            Computed(0x0C, () =>
            {
                latchedHigh = (uint)(Now >> 32);
                return (uint)Now;
            });
            for (int index = 0; index < alarms.Length; index++)
            {
                uint bit = 1u << index;
                Alarm alarm = alarms[index] = cpu.Core.Timeline.NewAlarm(() => SetRaised(raised | bit));

                // An alarm matches the low word, so one set for the past rings after the wrap.
                Stored(0x10 + 4 * (uint)index, written: time => alarm.Set(ticks, ticks.Now + (time - (uint)Now)));
            }
            Computed(0x20, Armed, Disarm);
            Computed(0x24, () => (uint)(Now >> 32));
            Computed(0x28, () => (uint)Now);
            Stored(0x2C, 7); // DBGPAUSE
            Stored(0x30, written: value => Refuse(value, "pausing TIMER"));
            Computed(0x34, () => raised, bits => SetRaised(raised & ~bits));
            enabled = Stored(0x38, written: _ => SetRaised(raised));
            forced = Stored(0x3C, written: _ => SetRaised(raised));
            Computed(0x40, () => Interrupts);
        }

        private ulong Now => ticks.Now - zeroTick;

        // The SDK forces an interrupt through INTF whether or not INTE enables it.
        private uint Interrupts => raised & enabled.Value | forced.Value;

        public override void Reset()
        {
            base.Reset();
            zeroTick = ticks.Now;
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
                nvic.SetLine(irq, (Interrupts >> irq & 1) != 0);
            }
        }
    }
}
