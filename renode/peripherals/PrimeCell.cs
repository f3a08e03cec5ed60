namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>What Arm's UART and SPI blocks share.</summary>
    internal static class PrimeCell
    {
        public static void DefineIdentity(RegisterFile registers, string prefix, uint partNumber)
        {
            registers.Define(0xFE0, $"{prefix}PERIPHID0", "PARTNUMBER0:0-7", partNumber).Status();
            registers.Define(0xFE4, $"{prefix}PERIPHID1", "PARTNUMBER1:0-3 DESIGNER0:4-7", 0x10).Status();
            registers.Define(0xFE8, $"{prefix}PERIPHID2", "DESIGNER1:0-3 REVISION:4-7", 0x34).Status();
            registers.Define(0xFEC, $"{prefix}PERIPHID3", "CONFIGURATION:0-7").Status();
            for (int index = 0; index < 4; index++)
            {
                registers.Define(0xFF0 + 4 * (uint)index, $"{prefix}PCELLID{index}", ":0-7", 0xB105F00D >> 8 * index & 0xFF).Status();
            }
        }
    }
}
