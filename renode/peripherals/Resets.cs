using System;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>RESETS (datasheet 2.14): holds each subsystem in reset until software lets it go.</summary>
    public sealed class Resets : RegisterBlock
    {
        private const uint AllBlocks = 0x1FFFFFF;
        private const string Blocks = "ADC BUSCTRL DMA I2C0 I2C1 IO_BANK0 IO_QSPI JTAG PADS_BANK0 PADS_QSPI PIO0 PIO1 PLL_SYS "
            + "PLL_USB PWM RTC SPI0 SPI1 SYSCFG SYSINFO TBMAN TIMER UART0 UART1 USBCTRL";

        private readonly Cpu cpu;
        private readonly Register held;

        public Resets(Cpu cpu) : base("RESETS")
        {
            this.cpu = cpu;
            held = Define(0x0, "RESET", Blocks, AllBlocks).Obeyed().OnWrite(_ => Apply());
            Define(0x4, "WDSEL", Blocks).Inert("every reboot that is modelled resets RESETS itself, and so all of these");
            Define(0x8, "RESET_DONE", Blocks).Status(() => ~held.Value & AllBlocks);
        }

        public override void Reset()
        {
            base.Reset();
            Apply();
        }

        private void Apply()
        {
            foreach (RegisterBlock block in cpu.Peripherals.Blocks)
            {
                block.HoldInReset(Array.Exists(held.Fields, field => field.Name == block.Title) && held.Has(block.Title));
            }
        }
    }
}
