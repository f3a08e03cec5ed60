using System.Linq;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>USBCTRL (datasheet 4.1) as a device with no cable in: firmware can set it up, and no packet ever comes.</summary>
    public sealed class UsbController : RegisterBlock
    {
        private const int Irq = 5;
        private const uint VbusDetected = 1, IdleLine = 1 << 2; // in SIE_STATUS
        private const uint PlusIsHigh = 3 << 16; // in USBPHY_DIRECT
        private const uint VbusInterrupt = 1 << 11, AbortInterrupt = 1 << 18;
        private const string NoTraffic = "no packet ever comes", HostOnly = "it is for host mode, which is refused";
        private const string Interrupts = "HOST_CONN_DIS HOST_RESUME HOST_SOF TRANS_COMPLETE BUFF_STATUS ERROR_DATA_SEQ ERROR_RX_TIMEOUT "
            + "ERROR_RX_OVERFLOW ERROR_BIT_STUFF ERROR_CRC STALL VBUS_DETECT BUS_RESET DEV_CONN_DIS DEV_SUSPEND DEV_RESUME_FROM_HOST "
            + "SETUP_REQ DEV_SOF ABORT_DONE EP_STALL_NAK";

        private static readonly string Endpoints = string.Join(' ', Enumerable.Range(0, 16).Select(number => $"EP{number}_IN EP{number}_OUT"));

        private readonly InterruptLines lines;
        private readonly Register engine, muxing, power, enabled, forced;
        private uint aborted;

        public UsbController(Cpu cpu, Uart uart) : base("USBCTRL")
        {
            lines = cpu.Chip.Interrupts;
            DefineIdleRegisters();
            Define(0x40, "MAIN_CTRL", "CONTROLLER_EN HOST_NDEVICE SIM_TIMING:31").Refused("HOST_NDEVICE", "USB host mode").Inert(NoTraffic);
            engine = Define(0x4C, "SIE_CTRL", "START_TRANS SEND_SETUP SEND_DATA RECEIVE_DATA STOP_TRANS PREAMBLE_EN:6 SOF_SYNC:8 SOF_EN KEEP_ALIVE_EN VBUS_EN "
                    + "RESUME RESET_BUS PULLDOWN_EN:15 PULLUP_EN RPU_OPT TRANSCEIVER_PD DIRECT_DM:24 DIRECT_DP DIRECT_EN "
                    + "EP0_INT_NAK EP0_INT_2BUF EP0_INT_1BUF EP0_DOUBLE_BUF EP0_INT_STALL")
                .Obeyed("PULLUP_EN TRANSCEIVER_PD").Command("RESUME") // there is no host to wake
                .Refused("START_TRANS STOP_TRANS RESET_BUS", "USB host mode").Refused("DIRECT_EN", "driving the USB pins directly").Inert(NoTraffic);
            engine.OnWrite(_ =>
            {
                // The pull-up asks a host to enumerate the device. There is no host, so the user is told.
                if (engine.Has("PULLUP_EN"))
                {
                    cpu.Report("usb", uart.IsEnabled ? "beside the UART" : "alone");
                }
            });
            Define(0x50, "SIE_STATUS", "VBUS_DETECTED LINE_STATE:2-3 SUSPENDED SPEED:8-9 VBUS_OVER_CURR RESUME CONNECTED:16 SETUP_REC TRANS_COMPLETE BUS_RESET "
                    + "CRC_ERROR:24 BIT_STUFF_ERROR RX_OVERFLOW RX_TIMEOUT NAK_REC STALL_REC ACK_REC DATA_SEQ_ERROR")
                .Status("VBUS_DETECTED LINE_STATE SUSPENDED SPEED VBUS_OVER_CURR CONNECTED", () => When(HasVbus, VbusDetected) | When(IsPulledUp, IdleLine)).Command();

            // With nothing in flight, an endpoint is aborted at once.
            Define(0x60, "EP_ABORT", Endpoints).Obeyed().OnWrite(bits => SetAborted(aborted | bits));
            Define(0x64, "EP_ABORT_DONE", Endpoints).Command().OnRead(() => aborted).OnWrite(bits => SetAborted(aborted & ~bits));

            muxing = Define(0x74, "USB_MUXING", "TO_PHY TO_EXTPHY TO_DIGITAL_PAD SOFTCON").Obeyed("TO_PHY").Inert("SOFTCON", NoTraffic);
            power = Define(0x78, "USB_PWR", "VBUS_EN VBUS_EN_OVERRIDE_EN VBUS_DETECT VBUS_DETECT_OVERRIDE_EN OVERCURR_DETECT OVERCURR_DETECT_EN")
                .Obeyed("VBUS_DETECT VBUS_DETECT_OVERRIDE_EN").Inert("VBUS_EN VBUS_EN_OVERRIDE_EN", HostOnly).OnWrite(_ => UpdateInterrupt());
            Define(0x7C, "USBPHY_DIRECT", "DP_PULLUP_HISEL DP_PULLUP_EN DP_PULLDN_EN DM_PULLUP_HISEL:4 DM_PULLUP_EN DM_PULLDN_EN TX_DP_OE:8 TX_DM_OE TX_DP TX_DM "
                    + "RX_PD TX_PD TX_FSSLEW TX_DIFFMODE RX_DD RX_DP RX_DM DP_OVCN DM_OVCN DP_OVV DM_OVV")
                .Status("RX_DD RX_DP RX_DM DP_OVCN DM_OVCN DP_OVV DM_OVV", () => When(IsPulledUp, PlusIsHigh)).Inert("it needs its override, which is refused");
            string overrides = "DP_PULLUP_HISEL* DM_PULLUP_HISEL* DP_PULLUP_EN* DP_PULLDN_EN* DM_PULLDN_EN* TX_DP_OE* TX_DM_OE* TX_DP* TX_DM* "
                + "RX_PD* TX_PD* TX_FSSLEW* DM_PULLUP* TX_DIFFMODE*:15";
            Define(0x80, "USBPHY_DIRECT_OVERRIDE", overrides.Replace("*", "_OVERRIDE_EN")).Refused(null, "driving the USB pins directly");

            Define(0x8C, "INTR", Interrupts).Status(() => Raised);
            enabled = Define(0x90, "INTE", Interrupts).Obeyed().OnWrite(_ => UpdateInterrupt());
            forced = Define(0x94, "INTF", Interrupts).Obeyed().OnWrite(_ => UpdateInterrupt());
            Define(0x98, "INTS", Interrupts).Status(() => Pending);
        }

        private bool HasVbus => power.Has("VBUS_DETECT") && power.Has("VBUS_DETECT_OVERRIDE_EN");

        private bool IsPulledUp => engine.Has("PULLUP_EN") && !engine.Has("TRANSCEIVER_PD") && muxing.Has("TO_PHY");

        private uint Raised => When(HasVbus, VbusInterrupt) | When(aborted != 0, AbortInterrupt);

        private uint Pending => Raised & enabled.Value | forced.Value;

        public override void Reset()
        {
            base.Reset();
            SetAborted(0);
        }

        /// <summary>The registers that matter only when packets pass. No flag in them is ever raised.</summary>
        private void DefineIdleRegisters()
        {
            Define(0x00, "ADDR_ENDP", "ADDRESS:0-6 ENDPOINT:16-19").Inert(NoTraffic);
            for (uint number = 1; number < 16; number++)
            {
                Define(4 * number, $"ADDR_ENDP{number}", "ADDRESS:0-6 ENDPOINT:16-19 INTEP_DIR:25 INTEP_PREAMBLE").Inert(HostOnly);
            }
            Define(0x44, "SOF_WR", "COUNT:0-10").Refused("COUNT", "USB host mode");
            Define(0x48, "SOF_RD", "COUNT:0-10").Status();
            Define(0x54, "INT_EP_CTRL", "INT_EP_ACTIVE:1-15").Inert(HostOnly);
            Define(0x58, "BUFF_STATUS", Endpoints).Command();
            Define(0x5C, "BUFF_CPU_SHOULD_HANDLE", Endpoints).Status();
            Define(0x68, "EP_STALL_ARM", "EP0_IN EP0_OUT").Inert(NoTraffic);
            Define(0x6C, "NAK_POLL", "DELAY_LS:0-9 DELAY_FS:16-25", 0x100010).Inert(HostOnly);
            Define(0x70, "EP_STATUS_STALL_NAK", Endpoints).Command();
            Define(0x84, "USBPHY_TRIM", "DP_PULLDN_TRIM:0-4 DM_PULLDN_TRIM:8-12", 0x1F1F).Inert("it is analogue");
            Define(0x88, "reserved", ""); // drivers that zero the whole block write here
        }

        private void SetAborted(uint endpoints)
        {
            aborted = endpoints;
            UpdateInterrupt();
        }

        private void UpdateInterrupt() => lines.Set(Irq, Pending != 0);
    }
}
