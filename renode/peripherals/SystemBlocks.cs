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

    /// <summary>BUSCTRL (datasheet 2.1.5). With one master on the bus, priorities change nothing.</summary>
    public sealed class BusControl : RegisterBlock
    {
        public BusControl(Cpu cpu) : base("BUSCTRL")
        {
            bool warned = false;
            Stored(0x0);
            Computed(0x4, () => 1); // BUS_PRIORITY_ACK
            for (uint offset = 0x08; offset <= 0x20; offset += 8)
            {
                // pico_rand stirs one into its entropy, so to stop here would stop every user of that.
                Computed(offset, () =>
                {
                    if (!warned)
                    {
                        cpu.Warn("BUSCTRL's performance counters are not modelled, and read as zero");
                    }
                    warned = true;
                    return 0;
                });
                Stored(offset + 4, 0x1F);
            }
        }
    }

    /// <summary>TBMAN (datasheet 2.22): tells the boot ROM that this is a chip and no FPGA.</summary>
    public sealed class TestbenchManager : RegisterBlock
    {
        public TestbenchManager() : base("TBMAN") => Computed(0x0, () => 5);
    }
}
