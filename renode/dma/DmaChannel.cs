using System.Buffers.Binary;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>One channel's settings and progress (datasheet 2.5.1).</summary>
    internal sealed class DmaChannel
    {
        public const int FirstTimerRequest = 0x3B, PermanentRequest = 0x3F;

        public DmaChannel(int number) => Number = number;

        public int Number { get; }

        /// <summary>The writable bits of CTRL. The DMA needs them at every transfer, so they are not looked up by name.</summary>
        public uint Control { get; set; }

        public uint ReadAddress { get; set; }

        public uint WriteAddress { get; set; }

        /// <summary>What each trigger copies into <see cref="Unwritten"/>.</summary>
        public uint Reload { get; set; }

        public uint Unread { get; set; }

        public uint Unwritten { get; set; }

        /// <summary>Transfers that have been started and not yet written.</summary>
        public uint InFlight { get; set; }

        /// <summary>Pulses of the channel's request line that no transfer has used yet.</summary>
        public uint Pulses { get; set; }

        public bool IsBusy { get; set; }

        /// <summary>True from an abort or a bus error until the transfers in flight have drained.</summary>
        public bool IsHalting { get; set; }

        public bool HadReadError { get; set; }

        public bool HadWriteError { get; set; }

        public bool IsEnabled => Bit(0);

        public bool HasHighPriority => Bit(1);

        public int Bytes => 1 << (int)(Control >> 2 & 3);

        public int ChainsTo => (int)(Control >> 11 & 0xF);

        public int Request => (int)(Control >> 15 & 0x3F);

        public bool IsQuiet => Bit(21);

        public bool IsSniffed => Bit(23);

        public static uint Swapped(uint data, int bytes) => BinaryPrimitives.ReverseEndianness(data) >> 32 - 8 * bytes;

        public uint Transform(uint data) => Bit(22) ? Swapped(data, Bytes) : data;

        public void AdvanceRead() => ReadAddress = Advanced(ReadAddress, increments: Bit(4), wraps: !Bit(10));

        public void AdvanceWrite() => WriteAddress = Advanced(WriteAddress, increments: Bit(5), wraps: Bit(10));

        private uint Advanced(uint address, bool increments, bool wraps)
        {
            int ringBits = wraps ? (int)(Control >> 6 & 0xF) : 0;
            uint changing = !increments ? 0 : ringBits == 0 ? uint.MaxValue : (1u << ringBits) - 1;
            return address & ~changing | address + (uint)Bytes & changing;
        }

        private bool Bit(int position) => (Control >> position & 1) != 0;
    }
}
