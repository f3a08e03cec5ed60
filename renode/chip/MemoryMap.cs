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

        public readonly byte* Rom;
        public readonly byte* Flash;
        public readonly byte* Sram;

        public MemoryMap(byte* rom, byte* flash, byte* sram)
        {
            Rom = rom;
            Flash = flash;
            Sram = sram;
        }

        public static bool IsRom(uint address) => address < RomBytes;

        /// <summary>True for the flash chip as seen through the cached alias, where code runs.</summary>
        public static bool IsFlash(uint address) => address - FlashBase < FlashBytes;

        /// <summary>True for the flash chip through any of its four aliases.</summary>
        public static bool IsXip(uint address) => address - FlashBase < 4 * FlashAliasBytes;

        public static bool IsSram(uint address) => address - SramBase < SramBytes;

        public static bool IsApb(uint address) => address >> 28 == 0x4;

        public static bool IsSio(uint address) => address >> 28 == 0xD;

        public static bool IsMemory(uint address) => IsSram(address) || IsFlash(address) || IsRom(address);

        public static bool Overlaps(ulong start, ulong end) =>
            start < RomBytes
            || start < FlashBase + FlashBytes && end > FlashBase
            || start < SramBase + SramBytes && end > SramBase;

        /// <summary>The host's view of an address for which <see cref="IsMemory"/> holds.</summary>
        public byte* Locate(uint address) =>
            IsSram(address) ? Sram + (address - SramBase) : IsRom(address) ? Rom + address : Flash + address % FlashBytes;
    }
}
