namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>USBCTRL (datasheet 4.1) with no cable in: firmware can set it up, and then nothing happens.</summary>
    public sealed class UsbController : RegisterBlock
    {
        private const uint MainControl = 0x40, SieControl = 0x4C, LastRegister = 0x98;
        private const uint HostMode = 2, PullUp = 1 << 16;

        public UsbController(Cpu cpu, Uart uart) : base("USBCTRL")
        {
            for (uint offset = 0; offset <= LastRegister; offset += 4)
            {
                Stored(offset);
            }
            Stored(MainControl, written: value => Refuse(value & HostMode, "USB host mode"));

            // The pull-up asks a host to enumerate the device. Whoever is watching may care that none will.
            Stored(SieControl, written: value =>
            {
                if ((value & PullUp) != 0)
                {
                    cpu.Report("usb", uart.IsEnabled ? "beside the UART" : "alone");
                }
            });
            foreach (uint status in new uint[] { 0x48, 0x50, 0x58, 0x5C, 0x64, 0x70, 0x8C, 0x98 })
            {
                Computed(status);
            }
        }
    }
}
