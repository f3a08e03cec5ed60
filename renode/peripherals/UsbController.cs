namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>USBCTRL (datasheet 4.1) with no cable in: firmware can set it up, and then nothing happens.</summary>
    public sealed class UsbController : RegisterBlock
    {
        private const uint MainControl = 0x40, LastRegister = 0x98;
        private const uint HostMode = 2;

        public UsbController() : base("USBCTRL")
        {
            for (uint offset = 0; offset <= LastRegister; offset += 4)
            {
                Stored(offset);
            }
            Stored(MainControl, written: value => Refuse(value & HostMode, "USB host mode"));
            foreach (uint status in new uint[] { 0x48, 0x50, 0x58, 0x5C, 0x64, 0x70, 0x8C, 0x98 })
            {
                Computed(status);
            }
        }
    }
}
