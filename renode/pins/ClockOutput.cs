namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>One of the four clocks that can go to a pin (datasheet 2.15.6.3). Its edges fall on cycles of the system clock.</summary>
    internal sealed class ClockOutput : PinUser
    {
        private static readonly int[] PinOf = { 21, 23, 24, 25 };

        private readonly Timeline timeline;
        private readonly Clocks clocks;
        private readonly int index;
        private readonly TickCounter edges;

        public ClockOutput(Pins pins, Timeline timeline, Clocks clocks, int index) : base(pins, PinFunction.Clock, 1u << PinOf[index])
        {
            (this.timeline, this.clocks, this.index, edges) = (timeline, clocks, index, timeline.NewCounter());
            clocks.Changed += () =>
            {
                Reconnect();
                pins.Plan();
            };
        }

        public override void Reconnect()
        {
            edges.SetRate(Connected == 0 ? 0 : 2 * clocks.OutputHz(index), timeline.SystemHz);
            Step();
        }

        public override void Step()
        {
            ulong count = edges.At(Pins.Now);
            Pins.Drive(this, count % 2 == 1 ? Reachable : 0, Reachable);
            Due = Pins.StepForEdge(edges.CycleOf(count + 1), Connected);
        }
    }
}
