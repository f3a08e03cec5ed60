using System;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>CLOCKS (datasheet 2.15): the core runs at whatever rate the firmware has set up here.</summary>
    public sealed class Clocks : RegisterBlock
    {
        internal const int OutputCount = 4;

        private const string FineDivider = "FRAC:0-7 INT:8-31", CoarseDivider = "INT:8-9";
        private const string Switched = "AUXSRC:5-7 KILL:10 ENABLE", Phase = " PHASE:16-17 NUDGE:20";
        private const string OnlyTheRate = "a clock has a rate, and no set phase to the core's";

        private readonly Timeline timeline;
        private readonly ClockSource crystal, ring, systemPll, usbPll;
        private readonly Generator reference, system, peripheral, usb, adc, rtc;
        private readonly Generator[] outputs = new Generator[OutputCount];
        private readonly Resuscitator resuscitator;
        private readonly FrequencyCounter counter;
        private uint referenceCyclesPerTick;

        public Clocks(Cpu cpu, CrystalOscillator crystal, RingOscillator ring, Pll systemPll, Pll usbPll) : base("CLOCKS")
        {
            timeline = cpu.Chip.Timeline;
            (this.crystal, this.ring, this.systemPll, this.usbPll) = (crystal, ring, systemPll, usbPll);
            foreach (ClockSource source in new ClockSource[] { crystal, ring, systemPll, usbPll })
            {
                source.Changed += Retune;
            }

            for (uint index = 0; index < outputs.Length; index++)
            {
                outputs[index] = DefineGenerator(12 * index, $"GPOUT{index}", "AUXSRC:5-8 KILL:10 ENABLE DC50" + Phase, FineDivider);
                outputs[index].Control.Inert("DC50 PHASE NUDGE", OnlyTheRate).Obeyed().OnWrite(_ => Retune());
                outputs[index].Divisor.Obeyed().OnWrite(_ => Retune());
            }
            reference = DefineGenerator(0x30, "REF", "SRC:0-1 AUXSRC:5-6", CoarseDivider, sourceMask: 3);
            system = DefineGenerator(0x3C, "SYS", "SRC AUXSRC:5-7", FineDivider, sourceMask: 1);
            peripheral = DefineGenerator(0x48, "PERI", Switched, FineDivider);
            usb = DefineGenerator(0x54, "USB", Switched + Phase, CoarseDivider);
            adc = DefineGenerator(0x60, "ADC", Switched + Phase, CoarseDivider);
            rtc = DefineGenerator(0x6C, "RTC", Switched + Phase, FineDivider);
            peripheral.Divisor.Inert("the chip has no divider for clk_peri");
            foreach (Generator generator in new[] { usb, adc, rtc })
            {
                generator.Control.Inert("PHASE NUDGE", OnlyTheRate);
            }
            foreach (Generator generator in new[] { reference, system, peripheral, usb, adc, rtc })
            {
                generator.Control.Obeyed().OnWrite(_ => Retune());
                generator.Divisor.Obeyed().OnWrite(_ => Retune());
            }
            reference.Control.Only("SRC", source => source < 3, "a reserved clock source");

            resuscitator = new Resuscitator(Registers, cpu.Chip.Interrupts, Retune);
            counter = new FrequencyCounter(Registers, timeline.Nanoseconds, () => ReferenceHz, CountedHz);
            Gates = new ClockGates(Registers, cpu, Retune);
            Retune();
        }

        /// <summary>Raised while the old rates still hold, for blocks that must catch up under them.</summary>
        internal event Action? Changing;

        /// <summary>Raised when any clock may have changed its rate.</summary>
        internal event Action? Changed;

        internal ClockGates Gates { get; }

        internal ulong PeripheralHz =>
            peripheral.IsOn ? peripheral.Select(timeline.SystemHz, systemPll.Hz, usbPll.Hz, ring.Hz, crystal.Hz) : 0;

        internal ulong UsbHz => AuxiliaryHz(usb);

        internal ulong AdcHz => AuxiliaryHz(adc);

        internal ulong RtcHz => AuxiliaryHz(rtc);

        /// <summary>The watchdog's tick divider; 0 stops the tick.</summary>
        internal uint ReferenceCyclesPerTick
        {
            set
            {
                referenceCyclesPerTick = value;
                Retune();
            }
        }

        private ulong ReferenceHz => reference.Divide(reference.Control["SRC"] switch
        {
            0 => ring.Hz,
            1 => reference.Select(usbPll.Hz),
            _ => crystal.Hz,
        });

        private ulong SystemHz => resuscitator.HasTakenOver ? system.Divide(ReferenceHz) : SelectedSystemHz;

        private ulong SelectedSystemHz =>
            system.Divide(system.Control.Has("SRC") ? system.Select(systemPll.Hz, usbPll.Hz, ring.Hz, crystal.Hz) : ReferenceHz);

        public override void Reset()
        {
            base.Reset();
            counter.Reset();
            resuscitator.Reset();
            Gates.Apply();
        }

        /// <summary>The rate of one of the four clocks that can go to a pin.</summary>
        internal ulong OutputHz(int index)
        {
            Generator output = outputs[index];
            return !output.IsOn ? 0 : output.Divide(output.Control["AUXSRC"] switch
            {
                0 => systemPll.Hz,
                3 => usbPll.Hz,
                4 => ring.Hz,
                5 => crystal.Hz,
                6 => SystemHz,
                7 => AuxiliaryHz(usb),
                8 => AuxiliaryHz(adc),
                9 => AuxiliaryHz(rtc),
                10 => ReferenceHz,
                _ => throw output.Control.Refusal("a clock from a GPIO pin", "AUXSRC"),
            });
        }

        private Generator DefineGenerator(uint offset, string name, string controlLayout, string divisorLayout, uint sourceMask = 0)
        {
            Register control = Define(offset, $"CLK_{name}_CTRL", controlLayout);
            Define(offset + 8, $"CLK_{name}_SELECTED").Status(() => 1u << (int)(control.Value & sourceMask));
            return new Generator(control, Define(offset + 4, $"CLK_{name}_DIV", divisorLayout, 0x100));
        }

        /// <summary>The rate of one of the frequency counter's sources; null if that is not modelled.</summary>
        private ulong? CountedHz(uint source) => source switch
        {
            1 => systemPll.Hz,
            2 => usbPll.Hz,
            3 or 4 => ring.Hz,
            5 => crystal.Hz,
            8 => ReferenceHz,
            9 => SystemHz,
            10 => PeripheralHz,
            11 => AuxiliaryHz(usb),
            12 => AuxiliaryHz(adc),
            13 => AuxiliaryHz(rtc),
            _ => null,
        };

        private ulong AuxiliaryHz(Generator generator) =>
            generator.IsOn ? generator.Divide(generator.Select(usbPll.Hz, systemPll.Hz, ring.Hz, crystal.Hz)) : 0;

        private void Retune()
        {
            Changing?.Invoke();
            resuscitator.Watch(SelectedSystemHz, ReferenceHz);
            if (SystemHz == 0)
            {
                throw new SimulationStopped("the firmware switched the system clock to a source that is off");
            }
            timeline.SetClocks(SystemHz, referenceCyclesPerTick == 0 ? 0 : ReferenceHz / referenceCyclesPerTick);
            Changed?.Invoke();
        }

        private sealed record Generator(Register Control, Register Divisor)
        {
            public bool IsOn => Control.Has("ENABLE") && !Control.Has("KILL");

            public ulong Select(params ulong[] sources) =>
                Control["AUXSRC"] < sources.Length ? sources[Control["AUXSRC"]] : throw Control.Refusal("a clock from a GPIO pin", "AUXSRC");

            // The divisor has eight fractional bits, which the chip ignores below 2 (the SDK's hardware/clocks.h).
            public ulong Divide(ulong hz) => Divisor["INT"] switch
            {
                0 => throw Divisor.Refusal("a clock divisor of zero", "INT"),
                1 => hz,
                _ => hz * 0x100 / Divisor.Value,
            };
        }
    }
}
