using Antmicro.Renode.Peripherals.Bus;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>SRAM's unstriped alias for Renode's loader, monitor and GDB. The chip's own masters go through <see cref="Bus"/>.</summary>
    [AllowedTranslations(AllowedTranslation.WordToByte | AllowedTranslation.DoubleWordToByte)]
    public sealed unsafe class UnstripedSram : IBytePeripheral, IKnownSize
    {
        private readonly MemoryMap map;

        public UnstripedSram(Cpu cpu) => map = cpu.Chip.Bus.Map;

        public long Size => MemoryMap.StripedBytes;

        public byte ReadByte(long offset) => *map.Locate(MemoryMap.UnstripedBase + (uint)offset);

        public void WriteByte(long offset, byte value) => *map.Locate(MemoryMap.UnstripedBase + (uint)offset) = value;

        public void Reset()
        {
        }
    }
}
