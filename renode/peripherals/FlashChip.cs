using System.Collections.Generic;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>The Pico's W25Q16JV: the commands that the boot ROM and the SDK send it, which finish at once.</summary>
    internal sealed unsafe class FlashChip
    {
        private const byte WriteEnabled = 2, QuadEnabled = 2;
        private static readonly byte[] JedecId = { 0xEF, 0x40, 0x15 };
        private static readonly byte[] UniqueId = System.Text.Encoding.ASCII.GetBytes("SIMULATE");

        private readonly MemoryMap map;
        private readonly List<byte> command = new();
        private byte status;

        public FlashChip(MemoryMap map) => this.map = map;

        /// <summary>For a read command: the lanes of its address and of its data, and the clocks between the command and the data.</summary>
        public static (uint AddressLanes, uint DataLanes, uint Clocks)? FormOfRead(uint command) => command switch
        {
            0x03 => (1, 1, 24),
            0x0B => (1, 1, 32),
            0x3B => (1, 2, 32),
            0x6B => (1, 4, 32),
            0xBB => (2, 2, 16),
            0xEB => (4, 4, 12),
            _ => null,
        };

        public void Deselect() => command.Clear();

        /// <summary>One SPI exchange: takes a byte, and returns the byte that the chip sends at the same time.</summary>
        public byte Exchange(byte sent)
        {
            command.Add(sent);
            status |= command[0] == 0x06 ? WriteEnabled : (byte)0;
            return Reply(command.Count - 1);
        }

        private byte Reply(int position) => command[0] switch
        {
            0x03 when position >= 4 => *map.Locate(
                MemoryMap.FlashBase + (uint)(command[1] << 16 | command[2] << 8 | command[3]) + (uint)position - 4),
            0x05 when position >= 1 => status,
            0x35 when position >= 1 => QuadEnabled,
            0x4B when position >= 5 => UniqueId[(position - 5) % UniqueId.Length],
            0x9F when position >= 1 => JedecId[(position - 1) % JedecId.Length],

            // Besides the above: write enable, and the bytes that leave XIP.
            0x03 or 0x05 or 0x35 or 0x4B or 0x9F or 0x06 or 0x00 or 0xFF => 0,
            0x02 or 0x20 or 0xD8 => throw SimulationStopped.Unmodelled("erasing or programming flash"),
            var other => throw SimulationStopped.Unmodelled($"flash command 0x{other:x2}"),
        };
    }
}
