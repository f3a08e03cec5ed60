using System;
using System.Linq;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>PADS_BANK0 or PADS_QSPI (datasheet 2.19.6.3): each pin's driver, input buffer and pull resistors.</summary>
    public sealed class Pads : RegisterBlock
    {
        private const string Analogue = "it is analogue";

        private readonly Register[] pads;

        public Pads(string title, int count) : base(title)
        {
            Define(0, "VOLTAGE_SELECT", ":0").Inert(Analogue);
            pads = new Register[count];
            for (int pin = 0; pin < count; pin++)
            {
                // The flash chip's select line is its second pin, but has its last pad.
                (string name, int place) = title == "PADS_QSPI"
                    ? (FlashPins.Names[pin], pin switch { 0 => 0, 1 => count - 1, _ => pin - 1 })
                    : (pin switch { 30 => "SWCLK", 31 => "SWD", _ => $"GPIO{pin}" }, pin);
                pads[pin] = Define(4 + 4 * (uint)place, name, "SLEWFAST SCHMITT PDE PUE DRIVE:4-5 IE OD", ResetValue(name))
                    .Obeyed("PDE PUE IE OD").Inert(Analogue).OnWrite(_ => Changed?.Invoke());
            }
        }

        internal event Action? Changed;

        public override void Reset()
        {
            base.Reset();
            Changed?.Invoke();
        }

        /// <summary>A bit for each pin whose pad has a field set.</summary>
        internal uint With(string field) => Enumerable.Reverse(pads).Aggregate(0u, (bits, pad) => bits << 1 | pad[field]);

        private static uint ResetValue(string name) => name switch
        {
            "SWCLK" => 0xDA, // pulled up, with its driver off
            "SWD" or "GPIO_QSPI_SS" => 0x5A, // pulled up
            "GPIO_QSPI_SD0" or "GPIO_QSPI_SD1" or "GPIO_QSPI_SD2" or "GPIO_QSPI_SD3" => 0x52, // not pulled
            _ => 0x56, // pulled down
        };
    }
}
