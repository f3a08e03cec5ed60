using System;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// What IO_BANK0 and IO_QSPI share (datasheet 2.19): a function drives each pin through its overrides and its pad,
    /// and reads it back through them. Nothing outside the chip drives a pin. A word here has a bit for each pin.
    /// </summary>
    public abstract class PinBank : RegisterBlock
    {
        private const uint SioFunction = 5, NoFunction = 0x1F;

        private static readonly string[] InterruptRegisters =
        {
            "INTR", "PROC0_INTE", "PROC0_INTF", "PROC0_INTS", "PROC1_INTE", "PROC1_INTF", "PROC1_INTS",
            "DORMANT_WAKE_INTE", "DORMANT_WAKE_INTF", "DORMANT_WAKE_INTS",
        };

        private readonly Pads pads;
        private uint sioPins, sioOutputs, sioEnables, pulledUp, pulledDown, lastLevels;
        private Override interruptOverride;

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
                Controls[pin] = Define(8 * (uint)pin + 4, $"{names[pin]}_CTRL", "FUNCSEL:0-4 OUTOVER:8-9 OEOVER:12-13 INOVER:16-17 IRQOVER:28-29", NoFunction)
                    .Obeyed().OnWrite(_ => Configure());
            }

            // Each kind of interrupt register has a word for every eight pins.
            uint words = ((uint)names.Length + 7) / 8;
            for (uint index = 0; index < words * InterruptRegisters.Length; index++)
            {
                string number = words > 1 ? $"{index % words}" : "";
                Define(8 * (uint)names.Length + 4 * index, InterruptRegisters[index / words] + number).Lacking("GPIO interrupt handling");
            }
        }

        /// <summary>The pins as SIO and the other functions read them.</summary>
        internal uint Inputs
        {
            get
            {
                CheckKnown(InputEnables);
                return Sense(Levels);
            }
        }

        private protected Register[] Controls { get; }

        private protected Override OutputOverride { get; private set; }

        private protected Override EnableOverride { get; private set; }

        private protected Override InputOverride { get; private set; }

        private protected uint InputEnables { get; private set; }

        private protected uint OutputDisables { get; private set; }

        /// <summary>The level on each pad. One that is neither driven nor pulled one way keeps its last level.</summary>
        private protected uint Levels
        {
            get
            {
                (uint outputs, uint enables) = FromFunctions;
                uint driven = EnableOverride.Apply(enables) & ~OutputDisables;
                return driven & OutputOverride.Apply(outputs) | ~driven & (pulledUp | lastLevels & ~pulledDown);
            }
        }

        /// <summary>What the functions other than SIO put out, and on which pins.</summary>
        private protected abstract (uint Outputs, uint Enables) FromPeripherals { get; }

        private (uint Outputs, uint Enables) FromFunctions
        {
            get
            {
                (uint outputs, uint enables) = FromPeripherals;
                return (outputs | sioOutputs & sioPins, enables | sioEnables & sioPins);
            }
        }

        public override void Reset()
        {
            base.Reset();
            Configure();
            lastLevels = 0;
        }

        /// <summary>For SIO, whose values reach only the pins that have its function.</summary>
        internal virtual void Drive(uint outputs, uint enables)
        {
            lastLevels = Levels;
            (sioOutputs, sioEnables) = (outputs, enables);
        }

        /// <summary>Takes in the settings of the pins and their pads.</summary>
        private protected virtual void Configure()
        {
            lastLevels = Levels;
            sioPins = WithFunction(SioFunction);
            (OutputOverride, EnableOverride, InputOverride, interruptOverride) = (Gather("OUTOVER"), Gather("OEOVER"), Gather("INOVER"), Gather("IRQOVER"));
            (uint up, uint down) = (pads.With("PUE"), pads.With("PDE"));
            (pulledUp, pulledDown) = (up & ~down, down & ~up); // both together make a bus keeper
            (InputEnables, OutputDisables) = (pads.With("IE") & Where(_ => true), pads.With("OD"));
        }

        /// <summary>Stops the simulation if the model cannot tell the level of one of these pins.</summary>
        private protected virtual void CheckKnown(uint pins)
        {
        }

        private protected uint Sense(uint levels) => InputOverride.Apply(levels & InputEnables);

        private protected uint WithFunction(uint function) => Where(control => control["FUNCSEL"] == function);

        private uint Where(Predicate<Register> test)
        {
            uint pins = 0;
            for (int pin = 0; pin < Controls.Length; pin++)
            {
                pins |= When(test(Controls[pin]), 1u << pin);
            }
            return pins;
        }

        // An override's values are: pass, invert, low, high.
        private Override Gather(string field) => new(Where(control => control[field] < 2), Where(control => control[field] % 2 == 1));

        private uint ReadStatus(int pin)
        {
            CheckKnown(1u << pin);
            (uint outputs, uint enables) = FromFunctions;
            uint fromPads = Levels & InputEnables;
            return At(outputs, 8) | At(OutputOverride.Apply(outputs), 9) | At(enables, 12) | At(EnableOverride.Apply(enables), 13)
                | At(fromPads, 17) | At(InputOverride.Apply(fromPads), 19) | At(fromPads, 24) | At(interruptOverride.Apply(fromPads), 26);

            uint At(uint pins, int position) => (pins >> pin & 1) << position;
        }

        private protected readonly struct Override
        {
            public readonly uint Passed, Flipped;

            public Override(uint passed, uint flipped) => (Passed, Flipped) = (passed, flipped);

            public uint Untouched => Passed & ~Flipped;

            public uint Apply(uint signals) => signals & Passed ^ Flipped;
        }
    }
}
