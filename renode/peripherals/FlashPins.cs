namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>IO_QSPI (datasheet 2.19.6.2): the six pins between the SSI and the flash chip. They read as they are between transfers.</summary>
    public sealed class FlashPins : PinBank
    {
        internal static readonly string[] Names = { "GPIO_QSPI_SCLK", "GPIO_QSPI_SS", "GPIO_QSPI_SD0", "GPIO_QSPI_SD1", "GPIO_QSPI_SD2", "GPIO_QSPI_SD3" };

        private const uint SsiFunction = 0;
        private const uint Clock = 1, Select = 2, Data = 0x3C;

        private readonly Ssi ssi;
        private uint ssiPins;

        // A program that starts in SRAM skips the boot ROM. So until firmware sets up these pins, the flash chip counts as connected.
        private bool wasConnected;

        public FlashPins(Ssi ssi, Pads pads) : base("IO_QSPI", pads, Names)
        {
            this.ssi = ssi;
        }

        private protected override (uint Outputs, uint Enables) FromPeripherals => (ssiPins & Select, ssiPins & (Select | Clock));

        internal override void Drive(uint outputs, uint enables)
        {
            base.Drive(outputs, enables);
            TellSsi();
        }

        private protected override void Configure()
        {
            base.Configure();
            ssiPins = WithFunction(SsiFunction);
            wasConnected |= ssiPins != 0;
            TellSsi();
        }

        private void TellSsi()
        {
            uint passing = !wasConnected ? uint.MaxValue
                : ssiPins & OutputOverride.Untouched & EnableOverride.Untouched & ~OutputDisables & (~Data | InputOverride.Untouched & InputEnables);
            ssi.Connect(
                carriesData: (~passing & (Clock | Data)) == 0,
                forcedSelect: (passing & Select) != 0 ? null : (Levels & Select) == 0);
        }
    }
}
