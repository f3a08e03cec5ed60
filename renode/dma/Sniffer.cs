using System.Numerics;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>The checksum of what one channel reads (datasheet 2.5.5.2).</summary>
    internal sealed class Sniffer
    {
        public enum Calculation
        {
            Crc32,
            Crc32OfReversedBits,
            Crc16,
            Crc16OfReversedBits,
            Parity = 0xE,
            Sum,
        }

        /// <summary>The channel that is observed, or null.</summary>
        public int? Channel { get; set; }

        public Calculation Method { get; set; }

        public bool SwapsBytes { get; set; }

        public uint Checksum { get; set; }

        public static uint ReversedBits(uint word)
        {
            uint reversed = 0;
            for (int bit = 0; bit < 32; bit++)
            {
                reversed = reversed << 1 | word >> bit & 1;
            }
            return reversed;
        }

        public void Observe(uint data, int bytes)
        {
            data = SwapsBytes ? DmaChannel.Swapped(data, bytes) : data;
            uint atTop = data << 32 - 8 * bytes;
            Checksum = Method switch
            {
                Calculation.Crc32 => Crc(Checksum ^ atTop, 0x04C11DB7, bytes),
                Calculation.Crc32OfReversedBits => Crc(Checksum ^ ReversedBits(data), 0x04C11DB7, bytes),
                Calculation.Crc16 => Crc16(atTop, bytes),
                Calculation.Crc16OfReversedBits => Crc16(ReversedBits(data), bytes),
                Calculation.Parity => Checksum ^ (uint)BitOperations.PopCount(data) & 1,
                Calculation.Sum => Checksum + data,
            };
        }

        /// <summary>Shifts so many bytes out of the top of the remainder.</summary>
        private static uint Crc(uint remainder, uint polynomial, int bytes)
        {
            for (int bit = 0; bit < 8 * bytes; bit++)
            {
                remainder = remainder << 1 ^ (remainder >> 31) * polynomial;
            }
            return remainder;
        }

        private uint Crc16(uint dataAtTop, int bytes) => Checksum & 0xFFFF0000 | Crc(Checksum << 16 ^ dataAtTop, 0x1021u << 16, bytes) >> 16;
    }
}
