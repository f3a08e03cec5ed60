namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>WATCHDOG (datasheet 4.7): the reboot timer, its scratch registers, and the microsecond tick.</summary>
    public sealed class Watchdog : RegisterBlock
    {
        private const uint Trigger = 1u << 31;
        private const uint Enable = 1 << 30;
        private const uint TimeMask = 0xFFFFFF;
        private const uint TimerReason = 1, ForceReason = 2;
        private const uint TickRunning = 1 << 10;

        // Erratum RP2040-E1: the counter falls by two at each tick.
        private const uint CountsPerTick = 2;

        private readonly Cpu cpu;
        private readonly TickCounter ticks;
        private readonly Alarm expiry;
        private readonly Register control;
        private readonly Register reason;
        private readonly Register tick;
        private readonly Register[] scratch = new Register[8];
        private uint loaded;
        private ulong loadedTick;

        public Watchdog(Cpu cpu, Clocks clocks) : base("WATCHDOG")
        {
            this.cpu = cpu;
            ticks = cpu.Core.Timeline.ReferenceTicks;
            expiry = cpu.Core.Timeline.NewAlarm(() => Reboot(TimerReason));

            control = Stored(0x00, 0x07000000, WriteControl, () => control.Value | Remaining, writable: ~TimeMask);
            Computed(0x04, write: value => Load(value & TimeMask));
            reason = Stored(0x08);
            for (uint index = 0; index < scratch.Length; index++)
            {
                scratch[index] = Stored(0x0C + 4 * index);
            }
            tick = Stored(
                0x2C,
                0x200,
                _ => clocks.ReferenceCyclesPerTick = tick.Bit(9) ? tick.Field(0, 9) : 0,
                () => tick.Value | (tick.Bit(9) ? TickRunning : 0),
                writable: 0x3FF);
        }

        private uint Remaining => expiry.IsSet ? loaded - (uint)System.Math.Min(loaded, (ticks.Now - loadedTick) * CountsPerTick) : loaded;

        public override void Reset()
        {
            base.Reset();
            Load(0);
            Write(0x2C, tick.Value);
        }

        private void WriteControl(uint value)
        {
            Load(Remaining);
            if ((value & Trigger) != 0)
            {
                cpu.Core.Timeline.Defer(() => Reboot(ForceReason));
            }
        }

        private void Load(uint value)
        {
            (loaded, loadedTick) = (value, ticks.Now);
            expiry.Set((control.Value & Enable) != 0 ? ticks : null, loadedTick + value / CountsPerTick);
        }

        // Everything is reset, as the SDK asks through PSM WDSEL. SRAM and the scratch registers survive.
        private void Reboot(uint why)
        {
            uint[] kept = System.Array.ConvertAll(scratch, register => register.Value);
            cpu.ResetChip();
            reason.Value = why;
            for (int index = 0; index < kept.Length; index++)
            {
                scratch[index].Value = kept[index];
            }
        }
    }
}
