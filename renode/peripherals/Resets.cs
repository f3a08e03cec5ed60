using System.Collections.Generic;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>RESETS (datasheet 2.14): holds each subsystem in reset until software lets it go.</summary>
    public sealed class Resets : RegisterBlock
    {
        private const uint AllBlocks = 0x1FFFFFF;

        /// <summary>The blocks, in the order of their bits.</summary>
        private static readonly List<string> Titles = new()
        {
            "ADC", "BUSCTRL", "DMA", "I2C0", "I2C1", "IO_BANK0", "IO_QSPI", "JTAG", "PADS_BANK0", "PADS_QSPI", "PIO0", "PIO1", "PLL_SYS",
            "PLL_USB", "PWM", "RTC", "SPI0", "SPI1", "SYSCFG", "SYSINFO", "TBMAN", "TIMER", "UART0", "UART1", "USBCTRL",
        };

        private readonly Cpu cpu;
        private readonly Register held;

        public Resets(Cpu cpu) : base("RESETS")
        {
            this.cpu = cpu;
            held = Stored(0x0, AllBlocks, _ => Apply(), writable: AllBlocks);
            Stored(0x4); // WDSEL
            Computed(0x8, () => ~held.Value & AllBlocks);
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
                int bit = Titles.IndexOf(block.Title);
                bool hold = bit >= 0 && held.Bit(bit);
                if (hold && !block.IsHeldInReset)
                {
                    block.Reset();
                }
                block.IsHeldInReset = hold;
            }
        }
    }
}
