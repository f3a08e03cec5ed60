using System.Numerics;
using Antmicro.Renode.Peripherals.UART;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>How a character goes on the line: a start bit, the data from its lowest bit, any parity bit, and the stop bits.</summary>
    internal sealed class UartFrame
    {
        public const int FifoDepth = 32;

        /// <summary>The error flags beside a received character, as UARTDR has them.</summary>
        public const uint FramingError = 1 << 8, ParityError = 1 << 9, Break = 1 << 10;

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

        /// <summary>The bits that a receiver looks at: all but a second stop bit.</summary>
        public int SampledBits => dataBits + (parity == Parity.None ? 2 : 3);

        public byte DataOf(byte written) => (byte)(written & (1 << dataBits) - 1);

        /// <summary>The bit that is on the line some time into a character. The start bit is bit 0.</summary>
        public int BitAt(ulong elapsedNanoseconds) => (int)(elapsedNanoseconds * Bits / Nanoseconds);

        /// <summary>The nanoseconds from the start of a character to that of one of its bits.</summary>
        public ulong StartOf(int bit) => ((ulong)bit * Nanoseconds + Bits - 1) / Bits;

        public ulong MiddleOf(int bit) => (StartOf(bit) + StartOf(bit + 1)) / 2;

        public bool LevelOf(byte data, int bit) => bit <= dataBits ? bit > 0 && (data >> bit - 1 & 1) != 0 : bit > dataBits + 1 || parity switch
        {
            Parity.Even => BitOperations.PopCount(data) % 2 == 1,
            Parity.Odd => BitOperations.PopCount(data) % 2 == 0,
            _ => parity != Parity.Forced0,
        };

        /// <summary>A character and its error flags, from the sampled levels of its bits.</summary>
        public uint Decode(uint levels)
        {
            byte data = DataOf((byte)(levels >> 1));
            bool hasWrongParity = parity != Parity.None && LevelOf(data, dataBits + 1) != ((levels >> dataBits + 1 & 1) != 0);
            return data | (levels >> SampledBits - 1 == 0 ? FramingError : 0) | (hasWrongParity ? ParityError : 0) | (levels == 0 ? Break : 0);
        }
    }
}
