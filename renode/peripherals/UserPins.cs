using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>IO_BANK0 (datasheet 2.19.6.1): GPIO 0 to 29. A block that the model lacks is idle, since firmware cannot start it.</summary>
    public sealed class UserPins : PinBank
    {
        private const int Count = 30;
        private const uint SpiFunction = 1, UartFunction = 2, PwmFunction = 4, ClockFunction = 8, UsbFunction = 9;

        // Datasheet 2.19.2: each four pins are TX, RX, CTS and RTS of one UART.
        private const uint Uart0Pins = 0x300FF00F, TransmitPins = 0x11111111;
        private const uint ReceivePins = TransmitPins << 1, ClearPins = TransmitPins << 2, RequestPins = TransmitPins << 3;

        private static readonly int[] ClockOutputs = { 21, 23, 24, 25 };

        private readonly Clocks clocks;
        private readonly List<(Uart Uart, uint Pins)> uarts = new();
        private uint uartPins, pwmPins, clockPins, unknownPins;

        public UserPins(Pads pads, Clocks clocks) : base("IO_BANK0", pads, Enumerable.Range(0, Count).Select(pin => $"GPIO{pin}").ToArray()) =>
            this.clocks = clocks;

        /// <summary>Raised when the settings of a pin or a pad have changed.</summary>
        internal event Action? Changed;

        private protected override (uint Outputs, uint Enables) FromPeripherals
        {
            get
            {
                uint outputs = 0;
                foreach ((Uart uart, uint pins) in uarts)
                {
                    if ((pins & uartPins) != 0)
                    {
                        outputs |= pins & uartPins & (When(uart.TransmitLevel, TransmitPins) | When(!uart.RequestsToSend, RequestPins));
                    }
                }
                for (int index = 0; clockPins != 0 && index < ClockOutputs.Length; index++)
                {
                    uint pin = clockPins & 1u << ClockOutputs[index];
                    outputs |= When(pin != 0 && clocks.OutputLevel(index), pin);
                }
                return (outputs, clockPins | pwmPins | uartPins & (TransmitPins | RequestPins));
            }
        }

        internal void Attach(Uart uart) => uarts.Add((uart, uart.Title == "UART0" ? Uart0Pins : ~Uart0Pins));

        /// <summary>How the pins connect a UART to the host. A UART that has been given no pin is still connected.</summary>
        internal UartWiring WiringOf(Uart uart)
        {
            uint pins = uartPins & uarts.Find(attached => attached.Uart == uart).Pins;
            uint transmit = pins & TransmitPins, receive = pins & ReceivePins, clear = pins & ClearPins;
            uint carrying = transmit & OutputOverride.Passed & EnableOverride.Apply(transmit) & ~OutputDisables;
            return new UartWiring(
                IsCutOff: transmit != 0 && carrying == 0,
                TransmitRefusal: Refusal(carrying & OutputOverride.Flipped, "an inverted UART line to the host", "OUTOVER"),
                ReceiveRefusal: Refusal(receive & ~(InputOverride.Untouched & InputEnables), "a UART's RX pin with its input overridden or off", "INOVER"),
                IsClearToSend: clear == 0 ? null : (Sense(Levels) & clear) == 0);
        }

        private protected override void Configure()
        {
            base.Configure();
            (uartPins, pwmPins) = (WithFunction(UartFunction), WithFunction(PwmFunction));
            unknownPins = WithFunction(SpiFunction) | WithFunction(UsbFunction);
            clockPins = WithFunction(ClockFunction) & (uint)ClockOutputs.Sum(pin => 1 << pin);
            Changed?.Invoke();
        }

        private protected override void CheckKnown(uint pins)
        {
            if (Refusal(pins & unknownPins, "the level of a pin that SPI or USB drives", "FUNCSEL") is SimulationStopped refusal)
            {
                throw refusal;
            }
        }

        /// <summary>A refusal that names the first of these pins, or null if there are none.</summary>
        private SimulationStopped? Refusal(uint pins, string feature, string field) =>
            pins == 0 ? null : Controls[BitOperations.TrailingZeroCount(pins)].Refusal(feature, field);
    }

    /// <summary>A refusal is thrown when a byte travels in its direction. IsClearToSend is null when no pin is the UART's CTS.</summary>
    internal sealed record UartWiring(bool IsCutOff, SimulationStopped? TransmitRefusal, SimulationStopped? ReceiveRefusal, bool? IsClearToSend);
}
