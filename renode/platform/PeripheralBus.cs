using System.Collections.Generic;
using System.Linq;
using Antmicro.Renode.Peripherals.Bus;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// Connects our <see cref="Bus"/> to the peripherals on Renode's system bus.
    /// Our own blocks are called directly, which is fifty times faster than going through that bus.
    /// </summary>
    internal sealed class PeripheralBus : IDevices
    {
        private const int SlotBits = 14;

        private readonly Cpu cpu;
        private readonly Dictionary<uint, (RegisterBlock Block, uint Base)> slots = new();

        public PeripheralBus(Cpu cpu) => this.cpu = cpu;

        public List<RegisterBlock> Blocks { get; } = new();

        public object ChipLock { get; } = new();

        public UsbMemory? UsbMemory { get; set; }

        /// <summary>Finds the blocks that the platform description has put on the bus.</summary>
        public void Survey()
        {
            slots.Clear();
            Blocks.Clear();
            foreach (var registered in cpu.Bus.GetRegisteredPeripherals().OrderBy(item => item.RegistrationPoint.Range.StartAddress))
            {
                if (registered.Peripheral is RegisterBlock block)
                {
                    Blocks.Add(block);
                    block.ChipLock = ChipLock;
                    var range = registered.RegistrationPoint.Range;
                    for (ulong slot = range.StartAddress >> SlotBits; slot <= range.EndAddress >> SlotBits; slot++)
                    {
                        slots[(uint)slot] = (block, (uint)range.StartAddress);
                    }
                }
            }
        }

        public uint Read(uint address, int bytes)
        {
            if (address - UsbMemory.Base < UsbMemory.Bytes)
            {
                return UsbMemory!.Read(address - UsbMemory.Base, bytes);
            }
            if (TryFind(address, out RegisterBlock block, out uint offset))
            {
                uint word = block.Read(offset & ~3u) >> (int)(8 * (offset & 3));
                return bytes == 4 ? word : word & (1u << 8 * bytes) - 1;
            }
            return bytes == 4 ? cpu.Bus.ReadDoubleWord(address) : bytes == 2 ? cpu.Bus.ReadWord(address) : cpu.Bus.ReadByte(address);
        }

        public void Write(uint address, int bytes, uint value)
        {
            if (address - UsbMemory.Base < UsbMemory.Bytes)
            {
                UsbMemory!.Write(address - UsbMemory.Base, bytes, value);
                return;
            }
            if (TryFind(address, out RegisterBlock block, out uint offset))
            {
                // Datasheet 2.1.4: a narrow write is repeated across the whole register.
                block.Write(offset & ~3u, bytes == 4 ? value : bytes == 2 ? (ushort)value * 0x10001u : (byte)value * 0x1010101u);
                return;
            }
            switch (bytes)
            {
                case 4: cpu.Bus.WriteDoubleWord(address, value); break;
                case 2: cpu.Bus.WriteWord(address, (ushort)value); break;
                default: cpu.Bus.WriteByte(address, (byte)value); break;
            }
        }

        public bool IsInterposed(uint address) =>
            RegisterBlock.IsAlias(address % (1 << SlotBits)) && slots.TryGetValue(address >> SlotBits, out var slot) && slot.Block.HasInterposer;

        /// <summary>False for a peripheral that is not ours. An address with nothing at it is a bus fault.</summary>
        private bool TryFind(uint address, out RegisterBlock block, out uint offset)
        {
            bool ours = slots.TryGetValue(address >> SlotBits, out var slot) && address - slot.Base < slot.Block.Size;
            (block, offset) = (slot.Block, address - slot.Base);
            return ours || (cpu.Bus.WhatIsAt(address) != null ? false : throw new Fault("a bus error", address));
        }
    }
}
