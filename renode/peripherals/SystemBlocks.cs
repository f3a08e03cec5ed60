namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>SYSINFO (datasheet 2.20): a B1 chip, to go with boot ROM B1.</summary>
    public sealed class SystemInfo : RegisterBlock
    {
        public SystemInfo() : base("SYSINFO")
        {
            Computed(0x0, () => 0x10002927); // CHIP_ID
            Computed(0x4, () => 2); // PLATFORM: ASIC
        }
    }

    /// <summary>SYSCFG (datasheet 2.21): routes interrupts to NMI.</summary>
    public sealed class SystemConfiguration : RegisterBlock
    {
        private readonly Nvic nvic;

        public SystemConfiguration(Cpu cpu) : base("SYSCFG")
        {
            nvic = cpu.Core.Nvic;
            Stored(0x0, written: mask => nvic.NmiMask = mask);
            Stored(0x4); // the same for core 1
        }

        public override void Reset()
        {
            base.Reset();
            nvic.NmiMask = 0;
        }
    }

    /// <summary>PSM (datasheet 2.13). Software can hold core 1 off, but not use it.</summary>
    public sealed class PowerOnStateMachine : RegisterBlock
    {
        public PowerOnStateMachine() : base("PSM")
        {
            Stored(0x4, written: value => Refuse(value, "core 1")); // FRCE_OFF
            Stored(0x8); // WDSEL
        }
    }

    /// <summary>VREG_AND_CHIP_RESET (datasheet 2.10, 2.12). The core voltage changes no cycle count.</summary>
    public sealed class VoltageRegulator : RegisterBlock
    {
        private const uint HadPowerOnReset = 1 << 8;

        public VoltageRegulator() : base("VREG_AND_CHIP_RESET")
        {
            Stored(0x0, 0xB1);
            Stored(0x4, 0x91);
            Computed(0x8, () => HadPowerOnReset);
        }
    }

    /// <summary>TBMAN (datasheet 2.22): tells the boot ROM that this is a chip and no FPGA.</summary>
    public sealed class TestbenchManager : RegisterBlock
    {
        public TestbenchManager() : base("TBMAN") => Computed(0x0, () => 5);
    }
}
