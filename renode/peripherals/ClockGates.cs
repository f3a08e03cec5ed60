using System;
using System.Collections.Generic;
using System.Linq;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// The gates in CLOCKS that stop a block's clock while the core is awake, or asleep (datasheet 2.11.1).
    /// Firmware may close the gate of a block that it does not need. Needing that block then stops the simulation.
    /// </summary>
    internal sealed class ClockGates
    {
        private const string FirstGates = "CLK_SYS_CLOCKS CLK_ADC_ADC CLK_SYS_ADC CLK_SYS_BUSCTRL CLK_SYS_BUSFABRIC CLK_SYS_DMA "
            + "CLK_SYS_I2C0 CLK_SYS_I2C1 CLK_SYS_IO CLK_SYS_JTAG CLK_SYS_VREG_AND_CHIP_RESET CLK_SYS_PADS CLK_SYS_PIO0 CLK_SYS_PIO1 "
            + "CLK_SYS_PLL_SYS CLK_SYS_PLL_USB CLK_SYS_PSM CLK_SYS_PWM CLK_SYS_RESETS CLK_SYS_ROM CLK_SYS_ROSC CLK_RTC_RTC CLK_SYS_RTC "
            + "CLK_SYS_SIO CLK_PERI_SPI0 CLK_SYS_SPI0 CLK_PERI_SPI1 CLK_SYS_SPI1 CLK_SYS_SRAM0 CLK_SYS_SRAM1 CLK_SYS_SRAM2 CLK_SYS_SRAM3";
        private const string SecondGates = "CLK_SYS_SRAM4 CLK_SYS_SRAM5 CLK_SYS_SYSCFG CLK_SYS_SYSINFO CLK_SYS_TBMAN CLK_SYS_TIMER "
            + "CLK_PERI_UART0 CLK_SYS_UART0 CLK_PERI_UART1 CLK_SYS_UART1 CLK_SYS_USBCTRL CLK_USB_USBCTRL CLK_SYS_WATCHDOG CLK_SYS_XIP CLK_SYS_XOSC";
        private const string OfWorkingBlocks = "CLK_ADC_ADC CLK_SYS_ADC CLK_SYS_DMA CLK_SYS_I2C0 CLK_SYS_I2C1 CLK_SYS_PIO0 "
            + "CLK_SYS_PIO1 CLK_SYS_PWM CLK_RTC_RTC CLK_PERI_SPI0 CLK_SYS_SPI0 CLK_PERI_SPI1 CLK_SYS_SPI1";
        private const string OfUarts = "CLK_PERI_UART0 CLK_SYS_UART0 CLK_PERI_UART1 CLK_SYS_UART1";
        private const string IdleInSleep = "the block has no work while the core sleeps";

        private readonly Cpu cpu;
        private readonly Action changed;
        private readonly Register[] awake, asleep;
        private readonly List<(Register Register, Field Gate, Func<bool> IsWorking)> sleepers = new();

        public ClockGates(RegisterFile registers, Cpu cpu, Action changed)
        {
            (this.cpu, this.changed) = (cpu, changed);
            awake = new[]
            {
                registers.Define(0xA0, "WAKE_EN0", FirstGates, uint.MaxValue).OnWrite(_ => Apply())
                    .Obeyed("CLK_SYS_BUSCTRL CLK_SYS_VREG_AND_CHIP_RESET CLK_SYS_PLL_SYS CLK_SYS_PLL_USB CLK_SYS_ROSC")
                    .Obeyed($"{OfWorkingBlocks} CLK_SYS_RTC").Inert("CLK_SYS_JTAG", "only a test of the chip uses it"),
                registers.Define(0xA4, "WAKE_EN1", SecondGates, 0x7FFF).OnWrite(_ => Apply())
                    .Obeyed($"CLK_SYS_SYSCFG CLK_SYS_SYSINFO CLK_SYS_TBMAN {OfUarts} CLK_SYS_USBCTRL CLK_USB_USBCTRL CLK_SYS_XOSC"),
            };
            asleep = new[]
            {
                registers.Define(0xA8, "SLEEP_EN0", FirstGates, uint.MaxValue).Obeyed(OfWorkingBlocks).Inert(IdleInSleep),
                registers.Define(0xAC, "SLEEP_EN1", SecondGates, 0x7FFF).Obeyed($"CLK_SYS_TIMER {OfUarts} CLK_SYS_USBCTRL CLK_USB_USBCTRL CLK_SYS_WATCHDOG").Inert(IdleInSleep),
            };
            registers.Define(0xB0, "ENABLED0").Lacking("the state of the clock gates");
            registers.Define(0xB4, "ENABLED1").Lacking("the state of the clock gates");
            WorksInSleep("TIMER", () => true);
            WorksInSleep("DMA", () => cpu.Chip.Dma.HasBusyChannel);
            cpu.Chip.Sleeping += CheckSleep;
        }

        /// <summary>Says when a block needs its clock although the core sleeps.</summary>
        public void WorksInSleep(string title, Func<bool> isWorking) =>
            sleepers.AddRange(asleep.SelectMany(register => GatesOf(register, title).Select(gate => (register, gate, isWorking))));

        public void Apply()
        {
            foreach (RegisterBlock block in cpu.Peripherals.Blocks)
            {
                block.GatedClock = awake
                    .SelectMany(register => GatesOf(register, block.Title)
                        .Where(gate => gate.In(register.Value) == 0)
                        .Select(gate => register.Refusal($"using {block.Title} with its clock stopped", gate.Name)))
                    .FirstOrDefault();
            }
            changed();
        }

        private static IEnumerable<Field> GatesOf(Register register, string title) =>
            register.Fields.Where(gate => gate.Treatment == Treatment.Obeyed && gate.Name.EndsWith($"_{title}", StringComparison.Ordinal));

        private void CheckSleep()
        {
            foreach ((Register register, Field gate, Func<bool> isWorking) in sleepers)
            {
                if (gate.In(register.Value) == 0 && isWorking())
                {
                    throw register.Refusal("a sleep that stops the clock of a block at work", gate.Name);
                }
            }
        }
    }
}
