using System;
using System.Linq;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>The overrides and the pads of a bank of pins, as they were when this was made. A word has a bit for each pin.</summary>
    internal sealed class PinSettings
    {
        private readonly uint[] controls;

        public PinSettings(Register[] controlRegisters, Pads pads)
        {
            controls = Array.ConvertAll(controlRegisters, control => control.Value);
            (Output, Enable, Input, Interrupt) = (Gather("OUTOVER"), Gather("OEOVER"), Gather("INOVER"), Gather("IRQOVER"));
            (uint up, uint down) = (pads.With("PUE"), pads.With("PDE"));
            (PulledUp, PulledDown) = (up & ~down, down & ~up); // both together make a bus keeper
            (InputEnables, OutputDisables) = (pads.With("IE") & Where(_ => true), pads.With("OD"));

            // An override's values are: pass, invert, low, high.
            Override Gather(string name)
            {
                Field field = controlRegisters[0].Fields.First(each => each.Name == name);
                return new(Where(control => field.In(control) < 2), Where(control => field.In(control) % 2 == 1));
            }
        }

        public Override Output { get; }

        public Override Enable { get; }

        public Override Input { get; }

        public Override Interrupt { get; }

        public uint InputEnables { get; }

        public uint OutputDisables { get; }

        public uint PulledUp { get; }

        public uint PulledDown { get; }

        public uint WithFunction(uint function) => Where(control => (control & 0x1F) == function);

        /// <summary>The pads whose drivers are on, given the functions' output enables.</summary>
        public uint Driven(uint enables) => Enable.Apply(enables) & ~OutputDisables;

        /// <summary>The level on each pad. One that is neither driven nor pulled one way keeps its last level.</summary>
        public uint Levels(uint outputs, uint enables, uint lastLevels)
        {
            uint driven = Driven(enables);
            return driven & Output.Apply(outputs) | ~driven & (PulledUp | lastLevels & ~PulledDown);
        }

        /// <summary>What the functions read, given the levels on the pads.</summary>
        public uint Sense(uint levels) => Input.Apply(levels & InputEnables);

        private uint Where(Predicate<uint> test)
        {
            uint pins = 0;
            for (int pin = 0; pin < controls.Length; pin++)
            {
                pins |= test(controls[pin]) ? 1u << pin : 0;
            }
            return pins;
        }
    }

    /// <summary>One of the four overrides of every pin in a bank.</summary>
    internal readonly struct Override
    {
        public readonly uint Passed, Flipped;

        public Override(uint passed, uint flipped) => (Passed, Flipped) = (passed, flipped);

        public uint Untouched => Passed & ~Flipped;

        public uint Apply(uint signals) => signals & Passed ^ Flipped;
    }
}
