using System;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>CLOCKS (datasheet 2.15): the core runs at whatever rate the firmware has set up here.</summary>
    public sealed class Clocks : RegisterBlock
    {
        private const int Generators = 10;
        private const int Reference = 4, System = 5, Peripheral = 6, Usb = 7;
        private const uint CounterDoneAndPassed = 0x11;

        private readonly Timeline timeline;
        private readonly ClockSource crystal, ring, systemPll, usbPll;
        private readonly Register[] controls = new Register[Generators];
        private readonly Register[] divisors = new Register[Generators];
        private readonly Register counterSource;
        private uint referenceCyclesPerTick;

        public Clocks(Cpu cpu, CrystalOscillator crystal, RingOscillator ring, Pll systemPll, Pll usbPll) : base("CLOCKS")
        {
            timeline = cpu.Core.Timeline;
            (this.crystal, this.ring, this.systemPll, this.usbPll) = (crystal, ring, systemPll, usbPll);
            foreach (ClockSource source in new ClockSource[] { crystal, ring, systemPll, usbPll })
            {
                source.Changed += Retune;
            }

            for (uint generator = 0; generator < Generators; generator++)
            {
                Register control = controls[generator] = Stored(12 * generator, written: _ => Retune());
                divisors[generator] = Stored(12 * generator + 4, 0x100, _ => Retune());
                int sourceBits = generator switch { Reference => 2, System => 1, _ => 0 };
                Computed(12 * generator + 8, () => 1u << (int)control.Field(0, sourceBits)); // SELECTED
            }
            Stored(0x78, 0xFF); // CLK_SYS_RESUS_CTRL
            for (uint offset = 0xA0; offset <= 0xAC; offset += 4)
            {
                Stored(offset, offset % 8 == 0 ? uint.MaxValue : 0x7FFF); // WAKE_EN and SLEEP_EN
            }

            // The frequency counter, whose answer is ready at once.
            for (uint offset = 0x80; offset <= 0x90; offset += 4)
            {
                Stored(offset);
            }
            counterSource = Stored(0x94);
            Computed(0x98, () => counterSource.Value != 0 ? CounterDoneAndPassed : 0);
            Computed(0x9C, () => (uint)(CountedHz * 32 / 1000)); // kHz, with five fractional bits
            Retune();
        }

        internal ulong PeripheralHz => AuxiliaryHz(Peripheral, timeline.SystemHz, systemPll.Hz, usbPll.Hz, ring.Hz, crystal.Hz);

        /// <summary>The watchdog's tick divider; 0 stops the tick.</summary>
        internal uint ReferenceCyclesPerTick
        {
            set
            {
                referenceCyclesPerTick = value;
                Retune();
            }
        }

        private ulong ReferenceHz => Divided(Reference, controls[Reference].Field(0, 2) switch
        {
            0 => ring.Hz,
            1 => Select(Reference, usbPll.Hz),
            _ => crystal.Hz,
        });

        private ulong SystemHz =>
            Divided(System, controls[System].Bit(0) ? Select(System, systemPll.Hz, usbPll.Hz, ring.Hz, crystal.Hz) : ReferenceHz);

        private ulong CountedHz => counterSource.Value switch
        {
            1 => systemPll.Hz,
            2 => usbPll.Hz,
            3 or 4 => ring.Hz,
            5 => crystal.Hz,
            8 => ReferenceHz,
            9 => SystemHz,
            10 => PeripheralHz,
            >= 11 and <= 13 => AuxiliaryHz(Usb + (int)counterSource.Value - 11, usbPll.Hz, systemPll.Hz, ring.Hz, crystal.Hz),
            _ => throw SimulationStopped.Unmodelled($"frequency counter source {counterSource.Value}"),
        };

        public override void Reset()
        {
            base.Reset();
            ring.Reset(); // the chip starts on the ring oscillator
            Retune();
        }

        private ulong AuxiliaryHz(int generator, params ulong[] sources) =>
            controls[generator].Bit(11) ? Divided(generator, Select(generator, sources)) : 0;

        private ulong Select(int generator, params ulong[] sources) => controls[generator].Field(5, 3) < sources.Length
            ? sources[controls[generator].Field(5, 3)]
            : throw SimulationStopped.Unmodelled("a clock from a GPIO pin");

        // The divisor has eight fractional bits. clk_peri has no divider.
        private ulong Divided(int generator, ulong hz) =>
            generator == Peripheral ? hz : hz * 0x100 / Math.Max(divisors[generator].Value, 0x100);

        private void Retune()
        {
            if (SystemHz == 0)
            {
                throw new SimulationStopped("the firmware switched the system clock to a source that is off");
            }
            timeline.SetClocks(SystemHz, referenceCyclesPerTick == 0 ? 0 : ReferenceHz / referenceCyclesPerTick);
        }
    }
}
