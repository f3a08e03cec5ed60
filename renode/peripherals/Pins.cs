namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>PADS_BANK0 or PADS_QSPI (datasheet 2.19.6.3). Only the pull-ups have an effect.</summary>
    public sealed class Pads : RegisterBlock
    {
        private const uint InputWithPullDown = 0x56;

        private readonly Register[] pads;

        public Pads(string title, int count) : base(title)
        {
            Stored(0); // VOLTAGE_SELECT
            pads = new Register[count];
            for (uint pad = 0; pad < count; pad++)
            {
                pads[pad] = Stored(4 + 4 * pad, InputWithPullDown);
            }
        }

        internal bool PullsUp(int pad) => pads[pad].Bit(3);
    }

    /// <summary>IO_BANK0 (datasheet 2.19.6.1): which function has each pin. Nothing is wired to the pins.</summary>
    public sealed class UserPins : RegisterBlock
    {
        private const int Count = 30;
        private const uint SioFunction = 5, NoFunction = 0x1F;

        private readonly Pads pads;
        private readonly Register[] controls = new Register[Count];

        public UserPins(Pads pads) : base("IO_BANK0")
        {
            this.pads = pads;
            for (uint pin = 0; pin < Count; pin++)
            {
                controls[pin] = Stored(8 * pin + 4, NoFunction);
            }
        }

        /// <summary>A pin reads as SIO drives it, or else as its pull resistor leaves it.</summary>
        internal uint Levels(uint outputs, uint outputEnables)
        {
            uint levels = 0;
            for (int pin = 0; pin < Count; pin++)
            {
                bool driven = controls[pin].Field(0, 5) == SioFunction && (outputEnables >> pin & 1) != 0;
                levels |= driven ? outputs & 1u << pin : pads.PullsUp(pin) ? 1u << pin : 0;
            }
            return levels;
        }

        private protected override string Describe(uint offset) => offset >= 8 * Count ? "GPIO interrupt handling" : base.Describe(offset);
    }

    /// <summary>IO_QSPI (datasheet 2.19.6.2). Software uses it to hold the flash chip's select line.</summary>
    public sealed class FlashPins : RegisterBlock
    {
        private const uint SelectPin = 1;

        public FlashPins(Ssi ssi) : base("IO_QSPI")
        {
            for (uint pin = 0; pin < 6; pin++)
            {
                Stored(8 * pin + 4, 0x1F);
            }
            Stored(8 * SelectPin + 4, 0x1F, value => ssi.ForcedSelect = (value >> 8 & 3) switch { 2 => true, 3 => false, _ => null });
        }
    }
}
