using System.Numerics;
using Antmicro.Renode.Peripherals.UART;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>How a character goes on the line: a start bit, the data from its lowest bit, any parity bit, and the stop bits.</summary>
    internal sealed class UartFrame
    {
        public const int FifoDepth = 32;

        public static readonly UartFrame None = new(8, Parity.None, 1, 0, 0);

        private readonly int dataBits;
        private readonly Parity parity;

        /// <summary>A bit lasts 16 periods of the divided clock.</summary>
        public UartFrame(int dataBits, Parity parity, int stopBits, uint divisor64ths, ulong clockHz)
        {
            (this.dataBits, this.parity) = (dataBits, parity);
            Bits = (uint)(1 + dataBits + (parity == Parity.None ? 0 : 1) + stopBits);
            Nanoseconds = clockHz == 0 ? 0 : Bits * 1_000_000_000ul * divisor64ths / (4 * clockHz);
        }

        public uint Bits { get; }

        /// <summary>The time of one character; 0 if the UART has no baud rate.</summary>
        public ulong Nanoseconds { get; }

        public byte DataOf(byte written) => (byte)(written & (1 << dataBits) - 1);

        /// <summary>The level of the line some time into a character.</summary>
        public bool LevelOf(byte data, ulong elapsedNanoseconds)
        {
            int position = (int)(elapsedNanoseconds * Bits / Nanoseconds) - 1;
            return position < dataBits ? position >= 0 && (data >> position & 1) != 0 : position > dataBits || parity switch
            {
                Parity.Even => BitOperations.PopCount(data) % 2 == 1,
                Parity.Odd => BitOperations.PopCount(data) % 2 == 0,
                _ => parity != Parity.Forced0,
            };
        }
    }
}
