namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>A core, or one side of the DMA. While several have work, the <see cref="Crossbar"/> gives each its turns.</summary>
    internal abstract class BusMaster
    {
        public const ulong Idle = ulong.MaxValue;

        /// <summary>0 and 1 are the cores, 2 the DMA's reader and 3 its writer, as in BUS_PRIORITY.</summary>
        public readonly int Number;

        /// <summary>
        /// When the next step is due: twice its cycle, plus one if it needs a port. So within a cycle,
        /// every master has said which port it wants before any port is granted.
        /// </summary>
        public ulong Turn = Idle;

        public Port Wanted = Port.None;

        /// <summary>True if the next step has had to wait for another master.</summary>
        public bool WasDelayed;

        protected BusMaster(int number) => Number = number;

        /// <summary>If set, it makes this master's reads of flash.</summary>
        public IFlashWatcher? FlashWatcher { get; protected set; }

        public bool IsIdle => Turn == Idle;

        /// <summary>Does what is due in the present cycle. The master has been granted the port that it wanted.</summary>
        public abstract void Step();

        protected void Next(ulong cycle) => (Turn, Wanted) = (2 * cycle, Port.None);

        protected void Next(ulong cycle, Port port) => (Turn, Wanted) = (2 * cycle + (port == Port.None ? 0u : 1), port);

        protected void Rest() => (Turn, Wanted, WasDelayed) = (Idle, Port.None, false);
    }
}
