using System.Runtime.CompilerServices;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>Where the RP2040's memories are: on the chip (datasheet 2.2), and in the host.</summary>
    internal readonly unsafe struct MemoryMap
    {
        public const uint RomBytes = 0x4000;
        public const uint FlashBase = 0x10000000;
        public const uint FlashBytes = 0x200000; // the Pico's W25Q16JV
        public const uint FlashAliasBytes = 0x1000000;
        public const uint SramBase = 0x20000000;
        public const uint SramBytes = 0x42000;

        // Datasheet 2.6.2: the first four banks take turns word by word, but lie one after another in the unstriped alias.
        public const uint StripedBytes = 0x40000;
        public const uint UnstripedBase = 0x21000000;

        public const uint CacheSramBase = 0x15000000;
        public const uint CacheSramBytes = 0x4000;

        public readonly byte* Rom;
        public readonly byte* Flash;
        public readonly byte* Sram;
        public readonly byte* CacheSram;

        public MemoryMap(byte* rom, byte* flash, byte* sram, byte* cacheSram)
        {
            Rom = rom;
            Flash = flash;
            Sram = sram;
            CacheSram = cacheSram;
        }

        public static bool IsRom(uint address) => address < RomBytes;

        /// <summary>True for the flash chip as seen through the cached alias, where code runs.</summary>
        public static bool IsFlash(uint address) => address - FlashBase < FlashBytes;

        /// <summary>True for the flash chip through any of its four aliases.</summary>
        public static bool IsXip(uint address) => address - FlashBase < 4 * FlashAliasBytes;

        public static bool IsSram(uint address) => address - SramBase < SramBytes;

        public static bool IsUnstriped(uint address) => address - UnstripedBase < StripedBytes;

        public static bool IsCacheSram(uint address) => address - CacheSramBase < CacheSramBytes;

        public static bool IsApb(uint address) => address >> 28 == 0x4;

        public static bool IsSio(uint address) => address >> 28 == 0xD;

        /// <summary>True for the memories at their usual addresses, which are all that the translator works in.</summary>
        public static bool IsMemory(uint address) => IsSram(address) || IsFlash(address) || IsRom(address);

        /// <summary>The usual address of a byte of SRAM that is named through the unstriped alias. Any other address stays as it is.</summary>
        public static uint Striped(uint address) =>
            IsUnstriped(address) ? SramBase + 4 * (address & 0xFFFC) + (address >> 14 & 0xC) + address % 4 : address;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static Port PortOf(uint address) =>
            address >> 28 == 0x1 ? Port.Xip
            : address - SramBase < StripedBytes ? Port.Sram0 - (int)(address / 4 % 4)
            : IsSram(address) ? Port.Sram4 - (int)(address >> 12 & 1)
            : RarerPortOf(address);

        public static bool Overlaps(ulong start, ulong end) =>
            start < RomBytes
            || start < FlashBase + FlashBytes && end > FlashBase
            || start < SramBase + SramBytes && end > SramBase;

        /// <summary>The host's view of an address for which <see cref="Bus.HasMemoryAt"/> holds.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public byte* Locate(uint address) =>
            IsXip(address) ? Flash + address % FlashBytes
            : IsSram(address) ? Sram + (address - SramBase)
            : LocateRarer(address);

        private static Port RarerPortOf(uint address) =>
            IsRom(address) ? Port.Rom
            : IsApb(address) ? Port.Apb
            : address >> 28 == 0x5 ? Port.FastPeripherals
            : IsUnstriped(address) ? PortOf(Striped(address))
            : Port.None;

        private byte* LocateRarer(uint address) =>
            IsRom(address) ? Rom + address
            : IsUnstriped(address) ? Sram + (Striped(address) - SramBase)
            : CacheSram + address % CacheSramBytes;
    }
}
