namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>The 24-bit down-counter (manual B3.3). Its value is worked out from the time when it is read.</summary>
    internal sealed class SysTick
    {
        private const uint Enable = 1;
        private const uint Interrupt = 2;
        private const uint UseCoreClock = 4;
        private const uint CountFlag = 1 << 16;
        private const uint Mask = 0xFFFFFF;

        private readonly Timeline timeline;
        private readonly Alarm alarm;
        private uint control;
        private uint reload;
        private uint value;
        private ulong valueTick;
        private bool reachedZero;

        public SysTick(Timeline timeline, Nvic nvic)
        {
            this.timeline = timeline;
            alarm = timeline.NewAlarm(() =>
            {
                nvic.Pend(Nvic.SysTick);
                CatchUp();
                Schedule();
            });
        }

        public uint Reload
        {
            get => reload;
            set
            {
                CatchUp();
                reload = value & Mask;
                Schedule();
            }
        }

        public bool Interrupts => alarm.IsSet;

        private TickCounter Source => (control & UseCoreClock) != 0 ? timeline.Cycles : timeline.ReferenceTicks;

        public void Reset()
        {
            (control, reload, value, reachedZero) = (0, 0, 0, false);
            alarm.Cancel();
        }

        public uint ReadControl()
        {
            CatchUp();
            uint result = control | (reachedZero ? CountFlag : 0);
            reachedZero = false;
            return result;
        }

        public void WriteControl(uint bits)
        {
            CatchUp();
            control = bits & (Enable | Interrupt | UseCoreClock);
            valueTick = Source.Now;
            Schedule();
        }

        public uint ReadValue()
        {
            CatchUp();
            return value;
        }

        public void ClearValue()
        {
            (value, valueTick, reachedZero) = (0, Source.Now, false);
            Schedule();
        }

        private ulong TicksToZero => value != 0 ? value : reload != 0 ? reload + 1ul : Timeline.Never;

        private void CatchUp()
        {
            ulong elapsed = (control & Enable) != 0 ? Source.Now - valueTick : 0;
            valueTick = Source.Now;
            reachedZero |= elapsed >= TicksToZero;
            value = elapsed <= value ? value - (uint)elapsed : reload - (uint)((elapsed - value - 1) % (reload + 1));
        }

        private void Schedule()
        {
            if ((control & (Enable | Interrupt)) == (Enable | Interrupt) && TicksToZero != Timeline.Never)
            {
                alarm.Set(Source, valueTick + TicksToZero);
            }
            else
            {
                alarm.Cancel();
            }
        }
    }
}
