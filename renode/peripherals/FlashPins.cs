namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>IO_QSPI (datasheet 2.19.6.2): the six pins between the SSI and the flash chip. They read as they are between transfers.</summary>
    public sealed class FlashPins : PinBank
    {
        internal static readonly string[] Names = { "GPIO_QSPI_SCLK", "GPIO_QSPI_SS", "GPIO_QSPI_SD0", "GPIO_QSPI_SD1", "GPIO_QSPI_SD2", "GPIO_QSPI_SD3" };

        private const uint SsiFunction = 0;
        private const uint Clock = 1, Select = 2, Data = 0x3C;

        private static readonly string[] InterruptRegisters =
        {
            "INTR", "PROC0_INTE", "PROC0_INTF", "PROC0_INTS", "PROC1_INTE", "PROC1_INTF", "PROC1_INTS",
            "DORMANT_WAKE_INTE", "DORMANT_WAKE_INTF", "DORMANT_WAKE_INTS",
        };

        private readonly Ssi ssi;
        private uint ssiPins, sioPins, sioOutputs, sioEnables, levels;

        // A program that starts in SRAM skips the boot ROM. So until firmware sets up these pins, the flash chip counts as connected.
        private bool wasConnected;

        public FlashPins(Ssi ssi, Pads pads) : base("IO_QSPI", pads, Names)
        {
            this.ssi = ssi;
            for (uint index = 0; index < InterruptRegisters.Length; index++)
            {
                Define(0x30 + 4 * index, InterruptRegisters[index]).Lacking("an interrupt from a flash pin");
            }
        }

        internal override uint Inputs => Settings.Sense(levels);

        private protected override (uint Outputs, uint Enables, uint Levels) Signals =>
            (ssiPins & Select | sioPins & sioOutputs, ssiPins & (Select | Clock) | sioPins & sioEnables, levels);

        public override void Reset()
        {
            levels = 0;
            base.Reset();
        }

        internal override void Drive(uint outputs, uint enables)
        {
            (sioOutputs, sioEnables) = (outputs, enables);
            TellSsi();
        }

        private protected override void Configure()
        {
            base.Configure();
            (ssiPins, sioPins) = (Settings.WithFunction(SsiFunction), Settings.WithFunction((uint)PinFunction.Sio));
            wasConnected |= ssiPins != 0;
            TellSsi();
        }

        private void TellSsi()
        {
            levels = Settings.Levels(Signals.Outputs, Signals.Enables, levels);
            uint passing = !wasConnected ? uint.MaxValue
                : ssiPins & Settings.Output.Untouched & Settings.Enable.Untouched & ~Settings.OutputDisables & (~Data | Settings.Input.Untouched & Settings.InputEnables);
            ssi.Connect(
                carriesData: (~passing & (Clock | Data)) == 0,
                forcedSelect: (passing & Select) != 0 ? null : (levels & Select) == 0);
        }
    }
}
