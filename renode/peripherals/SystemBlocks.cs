namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>SYSINFO (datasheet 2.20): a B1 chip, to go with boot ROM B1.</summary>
    public sealed class SystemInfo : RegisterBlock
    {
        public SystemInfo() : base("SYSINFO")
        {
            Define(0x00, "CHIP_ID", "MANUFACTURER:0-11 PART:12-27 REVISION:28-31", 0x10002927).Status();
            Define(0x04, "PLATFORM", "FPGA ASIC", 2).Status();

            // The SVD file has this register at 0x10, but the datasheet and the boot ROM have it at 0x40.
            // Its value is from rp2040js's sysinfo.ts, which was checked against a chip.
            Define(0x10, "GITREF_RP2040").Lacking("a register at this offset");
            Define(0x40, "GITREF", ":0-31", 0xE0C912E8).Status();
        }
    }

    /// <summary>SYSCFG (datasheet 2.21): routes interrupts to NMI, and bypasses the synchronisers of SIO's inputs.</summary>
    public sealed class SystemConfiguration : RegisterBlock
    {
        private readonly Core[] cores;
        private readonly UserPins pins;

        public SystemConfiguration(Cpu cpu, UserPins pins) : base("SYSCFG")
        {
            cores = cpu.Chip.Cores;
            this.pins = pins;
            Define(0x00, "PROC0_NMI_MASK").Obeyed().OnWrite(mask => cores[0].Nvic.NmiMask = mask);
            Define(0x04, "PROC1_NMI_MASK").Obeyed().OnWrite(mask => cores[1].Nvic.NmiMask = mask);
            Define(0x08, "PROC_CONFIG", "PROC0_HALTED PROC1_HALTED PROC0_DAP_INSTID:24-27 PROC1_DAP_INSTID:28-31", 0x10000000)
                .Status("PROC0_HALTED PROC1_HALTED").Inert("only a debug probe sees it");
            Define(0x0C, "PROC_IN_SYNC_BYPASS", ":0-29").Obeyed().OnWrite(bypassed => pins.BypassedForSio = bypassed);
            Define(0x10, "PROC_IN_SYNC_BYPASS_HI", ":0-5");
            Define(0x14, "DBGFORCE", "PROC0_SWDO PROC0_SWDI PROC0_SWCLK PROC0_ATTACH PROC1_SWDO PROC1_SWDI PROC1_SWCLK PROC1_ATTACH", 0x66)
                .Status("PROC0_SWDO PROC1_SWDO").Refused(null, "driving a debug port");
            Define(0x18, "MEMPOWERDOWN", "SRAM0 SRAM1 SRAM2 SRAM3 SRAM4 SRAM5 USB ROM").Refused(null, "powering a memory down");
        }

        public override void Reset()
        {
            base.Reset();
            cores[0].Nvic.NmiMask = cores[1].Nvic.NmiMask = 0;
            pins.BypassedForSio = 0;
        }
    }

    /// <summary>PSM (datasheet 2.13). Firmware can hold core 1 off, and chooses which parts the watchdog resets.</summary>
    public sealed class PowerOnStateMachine : RegisterBlock
    {
        private const string Parts = "ROSC XOSC CLOCKS RESETS BUSFABRIC ROM SRAM0 SRAM1 SRAM2 SRAM3 SRAM4 SRAM5 XIP VREG_AND_CHIP_RESET SIO PROC0 PROC1";

        private bool holdsCore1;

        public PowerOnStateMachine(Cpu cpu) : base("PSM")
        {
            Core core1 = cpu.Chip.Cores[1];
            Define(0x0, "FRCE_ON", Parts);
            Register off = Define(0x4, "FRCE_OFF", Parts).Obeyed("PROC1");
            off.OnWrite(_ =>
            {
                if (off.Has("PROC1") != holdsCore1)
                {
                    holdsCore1 = !holdsCore1;
                    cpu.Chip.Timeline.Defer(holdsCore1 ? core1.HoldInReset : core1.Reset);
                }
            });
            ResetByWatchdog = Define(0x8, "WDSEL", Parts)
                .Obeyed("ROSC XOSC CLOCKS RESETS XIP VREG_AND_CHIP_RESET SIO PROC0 PROC1").Inert("a reset changes nothing that this part holds");
            Define(0xC, "DONE", Parts, 0x1FFFF).Status(() => 0x1FFFF & ~off.Value);
        }

        internal Register ResetByWatchdog { get; }

        public override void Reset()
        {
            base.Reset();
            holdsCore1 = false;
        }
    }

    /// <summary>VREG_AND_CHIP_RESET (datasheet 2.10, 2.12). The core voltage changes no cycle count, unless it browns out.</summary>
    public sealed class VoltageRegulator : RegisterBlock
    {
        private const uint InRegulation = 1 << 12, HadPowerOnReset = 1 << 8;

        private readonly Register regulator, detector;

        public VoltageRegulator() : base("VREG_AND_CHIP_RESET")
        {
            regulator = Define(0x0, "VREG", "EN HIZ VSEL:4-7 ROK:12", InRegulation | 0xB1)
                .Obeyed("VSEL").Status("ROK").Refused("EN HIZ", "turning the core's supply off");
            regulator.OnWrite(_ => CheckSupply(regulator));
            detector = Define(0x4, "BOD", "EN VSEL:4-7", 0x91).Obeyed();
            detector.OnWrite(_ => CheckSupply(detector));
            Define(0x8, "CHIP_RESET", "HAD_POR:8 HAD_RUN:16 HAD_PSM_RESTART:20 PSM_RESTART_FLAG:24", HadPowerOnReset).Command("PSM_RESTART_FLAG").Status();
        }

        private void CheckSupply(Register written)
        {
            uint supplyMillivolts = 550 + 50 * System.Math.Max(regulator["VSEL"], 5), thresholdMillivolts = 473 + 43 * detector["VSEL"];
            if (detector.Has("EN") && supplyMillivolts < thresholdMillivolts)
            {
                throw written.Refusal("a brown-out", "VSEL");
            }
        }
    }

    /// <summary>TBMAN (datasheet 2.22): tells the boot ROM that it runs on a real chip, not an FPGA.</summary>
    public sealed class TestbenchManager : RegisterBlock
    {
        public TestbenchManager() : base("TBMAN") => Define(0x0, "PLATFORM", "ASIC FPGA").Status(() => 5);
    }
}
