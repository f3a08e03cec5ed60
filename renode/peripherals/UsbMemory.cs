using System;
using Antmicro.Renode.Peripherals.Bus;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>The USB controller's 4 KiB of dual-port RAM (datasheet 4.1.2.5). It starts with the endpoints' control words.</summary>
    [AllowedTranslations(AllowedTranslation.WordToByte | AllowedTranslation.DoubleWordToByte)]
    public sealed class UsbMemory : IBytePeripheral, IKnownSize
    {
        internal const uint Base = 0x50100000, Bytes = 0x1000;

        /// <summary>The end of the control words, where endpoint 0's buffer starts.</summary>
        internal const uint ControlBytes = 0x100;

        public UsbMemory(Cpu cpu) => cpu.Peripherals.UsbMemory = this;

        /// <summary>Raised when a bus master has written to a control word.</summary>
        internal event Action? ControlChanged;

        public long Size => Bytes;

        /// <summary>The controller's own port.</summary>
        internal byte[] Contents { get; } = new byte[Bytes];

        public byte ReadByte(long offset) => Contents[offset];

        public void WriteByte(long offset, byte value) => Contents[offset] = value;

        public void Reset()
        {
        }

        internal uint Read(uint offset, int bytes) =>
            bytes == 4 ? BitConverter.ToUInt32(Contents, (int)offset) : bytes == 2 ? BitConverter.ToUInt16(Contents, (int)offset) : Contents[offset];

        internal void Write(uint offset, int bytes, uint value)
        {
            for (int index = 0; index < bytes; index++)
            {
                Contents[offset + index] = (byte)(value >> 8 * index);
            }
            if (offset < ControlBytes)
            {
                ControlChanged?.Invoke();
            }
        }
    }
}
