using System.Collections.Generic;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// The SSI (datasheet 4.10) and the Pico's W25Q16JV behind it. The boot ROM and the SDK send
    /// it commands, which finish at once; what boot stage 2 leaves in it sets the cost of a miss.
    /// </summary>
    public sealed unsafe class Ssi : RegisterBlock
    {
        private const uint EepromReadMode = 3;
        private const uint TransmitNotFullAndEmpty = 6, ReceiveNotEmpty = 8;
        private const byte QuadEnabled = 2;
        private static readonly byte[] JedecId = { 0xEF, 0x40, 0x15 };
        private static readonly byte[] UniqueId = System.Text.Encoding.ASCII.GetBytes("SIMULATE");

        private readonly Core core;
        private readonly Register control, enabled, divider, spiControl;
        private readonly Queue<byte> replies = new();
        private readonly List<byte> command = new();
        private bool? forcedSelect;

        public Ssi(Cpu cpu) : base("SSI")
        {
            core = cpu.Core;
            control = Stored(0x00);
            enabled = Stored(0x08, written: _ => Configure());
            divider = Stored(0x14);
            spiControl = Stored(0xF4, 0x03000000);
            foreach (uint offset in new uint[] { 0x04, 0x10, 0xF0 }) // CTRLR1, SER, RX_SAMPLE_DLY
            {
                Stored(offset);
            }
            Computed(0x20); // TXFLR
            Computed(0x24, () => (uint)replies.Count);
            Computed(0x28, ReadStatus);
            Computed(0x48); // ICR
            Computed(0x60, () => replies.TryDequeue(out byte reply) ? reply : 0u, Send);
        }

        internal override bool HasInterposer => true;

        /// <summary>Whether IO_QSPI holds the flash chip selected or deselected; null leaves it to the SSI.</summary>
        internal bool? ForcedSelect
        {
            set
            {
                forcedSelect = value;
                command.Clear();
            }
        }

        public override void Reset()
        {
            base.Reset();
            ForcedSelect = null;
            Configure();
        }

        /// <summary>One XIP read is an instruction, an address with its mode bits, dummy clocks, and 32 bits of data.</summary>
        private void Configure()
        {
            replies.Clear();
            uint lanes = 1u << (int)control.Field(21, 2);
            uint instructionBits = spiControl.Field(8, 2) == 0 ? 0 : 2u << (int)spiControl.Field(8, 2);
            uint wideParts = spiControl.Field(0, 2); // TRANS_TYPE: neither, the address, or both go on all lanes
            uint clocks = instructionBits / (wideParts == 2 ? lanes : 1)
                + 4 * spiControl.Field(2, 4) / (wideParts >= 1 ? lanes : 1)
                + spiControl.Field(11, 5)
                + 32 / lanes;
            core.Cache.Read = enabled.Bit(0) && control.Field(8, 2) == EepromReadMode && divider.Value != 0 ? new FlashRead(clocks, divider.Value) : null;
        }

        private uint ReadStatus()
        {
            // Left to itself, the SSI deselects the chip once it has nothing more to send.
            if (forcedSelect == null)
            {
                command.Clear();
            }
            return TransmitNotFullAndEmpty | (replies.Count > 0 ? ReceiveNotEmpty : 0);
        }

        private void Send(uint value)
        {
            command.Add((byte)value);
            replies.Enqueue(forcedSelect == false ? (byte)0 : Reply(command.Count - 1));
        }

        private byte Reply(int position) => command[0] switch
        {
            0x03 when position >= 4 => *core.Memory.Map.Locate(
                MemoryMap.FlashBase + (uint)(command[1] << 16 | command[2] << 8 | command[3]) + (uint)position - 4),
            0x35 when position >= 1 => QuadEnabled,
            0x4B when position >= 5 => UniqueId[(position - 5) % UniqueId.Length],
            0x9F when position >= 1 => JedecId[(position - 1) % JedecId.Length],

            // Besides the above: status, write enable, the fast reads that enter XIP, and the bytes that leave it.
            0x03 or 0x35 or 0x4B or 0x9F or 0x05 or 0x06 or 0xBB or 0xEB or 0x00 or 0xFF => 0,
            0x02 or 0x20 or 0xD8 => throw SimulationStopped.Unmodelled("erasing or programming flash"),
            var other => throw SimulationStopped.Unmodelled($"flash command 0x{other:x2}"),
        };
    }
}
