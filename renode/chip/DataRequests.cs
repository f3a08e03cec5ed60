using System;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// The DREQ lines, by which a peripheral paces a DMA channel (datasheet 2.5.3). A FIFO says how many transfers it
    /// could serve now. A source that is only a beat, such as a PWM slice, sends a pulse for each transfer.
    /// </summary>
    internal sealed class DataRequests
    {
        // Datasheet table 119. Each PIO has four transmit lines and then four receive lines; other pairs are transmit, receive.
        public const int Pio0 = 0, Pio1 = 8, Spi0 = 16, Spi1 = 18, Uart0 = 20, Uart1 = 22, PwmWrap0 = 24, I2c0 = 32, I2c1 = 34;
        public const int Adc = 36, XipStream = 37, Ssi = 38, Count = 40;

        private readonly Func<uint>?[] fifos = new Func<uint>[Count];
        private ulong awaited;

        /// <summary>Raised for the DMA, when it should look at the lines again.</summary>
        public event Action? Rose;

        /// <summary>Raised for the DMA, with the line.</summary>
        public event Action<int>? Pulsed;

        /// <summary>Raised when <see cref="IsAwaited"/> has changed for some line.</summary>
        public event Action? AwaitedChanged;

        /// <summary>A bit for each line that paces a running channel. The DMA sets it.</summary>
        public ulong Awaited
        {
            get => awaited;
            set
            {
                if (value != awaited)
                {
                    awaited = value;
                    AwaitedChanged?.Invoke();
                }
            }
        }

        /// <summary>While this is true, the line's peripheral must say at the very cycle when it can serve more.</summary>
        public bool IsAwaited(int line) => (awaited >> line & 1) != 0;

        /// <summary>The function gives a transmit FIFO's room or a receive FIFO's level, and zero while the line is turned off.</summary>
        public void Connect(int line, Func<uint> transfers) => fifos[line] = transfers;

        public uint TransfersReady(int line) => fifos[line]?.Invoke() ?? 0;

        /// <summary>For a FIFO that may now serve more transfers than before.</summary>
        public void Notify(int line)
        {
            if (IsAwaited(line))
            {
                Rose?.Invoke();
            }
        }

        public void Pulse(int line) => Pulsed?.Invoke(line);
    }
}
