namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// What IO_BANK0 and IO_QSPI share (datasheet 2.19): a function drives each pin through its overrides and its pad,
    /// and reads it back through them. A word here has a bit for each pin.
    /// </summary>
    public abstract class PinBank : RegisterBlock
    {
        private readonly Pads pads;

        protected PinBank(string title, Pads pads, string[] names) : base(title)
        {
            this.pads = pads;
            pads.Changed += Configure;
            Controls = new Register[names.Length];
            for (int index = 0; index < names.Length; index++)
            {
                int pin = index;
                Define(8 * (uint)pin, $"{names[pin]}_STATUS", "OUTFROMPERI:8 OUTTOPAD OEFROMPERI:12 OETOPAD INFROMPAD:17 INTOPERI:19 IRQFROMPAD:24 IRQTOPROC:26")
                    .Status(() => ReadStatus(pin));
                Controls[pin] = Define(8 * (uint)pin + 4, $"{names[pin]}_CTRL", "FUNCSEL:0-4 OUTOVER:8-9 OEOVER:12-13 INOVER:16-17 IRQOVER:28-29", (uint)PinFunction.None)
                    .Obeyed().OnWrite(_ => Configure());
            }
            Settings = new PinSettings(Controls, pads);
        }

        /// <summary>The pins as SIO reads them.</summary>
        internal abstract uint Inputs { get; }

        private protected Register[] Controls { get; }

        private protected PinSettings Settings { get; private set; }

        /// <summary>What the selected functions put out, and on which pins; and the levels of the pads.</summary>
        private protected abstract (uint Outputs, uint Enables, uint Levels) Signals { get; }

        public override void Reset()
        {
            base.Reset();
            Configure();
        }

        /// <summary>For SIO, whose values reach only the pins that have its function.</summary>
        internal abstract void Drive(uint outputs, uint enables);

        /// <summary>Takes in the settings of the pins and their pads.</summary>
        private protected virtual void Configure() => Settings = new PinSettings(Controls, pads);

        /// <summary>Stops the simulation if the model cannot tell the level of one of these pins.</summary>
        private protected virtual void CheckKnown(uint pins)
        {
        }

        private uint ReadStatus(int pin)
        {
            CheckKnown(1u << pin);
            (uint outputs, uint enables, uint levels) = Signals;
            uint fromPads = levels & Settings.InputEnables;
            return At(outputs, 8) | At(Settings.Output.Apply(outputs), 9) | At(enables, 12) | At(Settings.Enable.Apply(enables), 13)
                | At(fromPads, 17) | At(Settings.Input.Apply(fromPads), 19) | At(fromPads, 24) | At(Settings.Interrupt.Apply(fromPads), 26);

            uint At(uint pins, int position) => (pins >> pin & 1) << position;
        }
    }
}
