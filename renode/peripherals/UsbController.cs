using System;
using System.Linq;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>USBCTRL (datasheet 4.1) as a device. Until a <see cref="UsbBus"/> is joined to it there is no cable, and no packet comes.</summary>
    public sealed class UsbController : RegisterBlock, IUsbDevice
    {
        private const int Irq = 5;
        private const ulong ClockHz = 48_000_000, ClockToleranceHz = ClockHz / 400; // USB 2.0, 7.1.11

        // Bits of SIE_STATUS.
        private const uint VbusDetected = 1, IdleLine = 1 << 2, Connected = 1 << 16, SetupReceived = 1 << 17, TransferComplete = 1 << 18;
        private const uint BusReset = 1 << 19, AckReceived = 1 << 30, SequenceError = 1u << 31;

        private const uint PlusIsHigh = 3 << 16; // in USBPHY_DIRECT
        private const uint FrameInterrupt = 1 << 17;
        private const string HostOnly = "it is for host mode, which is refused", DirectDrive = "driving the USB pins directly";
        private const string Interrupts = "HOST_CONN_DIS HOST_RESUME HOST_SOF TRANS_COMPLETE BUFF_STATUS ERROR_DATA_SEQ ERROR_RX_TIMEOUT "
            + "ERROR_RX_OVERFLOW ERROR_BIT_STUFF ERROR_CRC STALL VBUS_DETECT BUS_RESET DEV_CONN_DIS DEV_SUSPEND DEV_RESUME_FROM_HOST "
            + "SETUP_REQ DEV_SOF ABORT_DONE EP_STALL_NAK";

        private static readonly string Endpoints = string.Join(' ', Enumerable.Range(0, 16).Select(number => $"EP{number}_IN EP{number}_OUT"));

        private readonly InterruptLines lines;
        private readonly TickCounter nanoseconds;
        private readonly Clocks clocks;
        private readonly UsbMemory memory;
        private readonly UsbEndpoints endpoints;
        private readonly Alarm nextFrame;
        private readonly Register address, main, engine, stallArms, muxing, power, direct, overrides, enabled, forced;
        private Action? changed;
        private UsbLineState line;
        private bool hasVbus;
        private uint aborted;

        /// <summary>The bits of SIE_STATUS that a write clears. Here, Connected means that the connection has changed.</summary>
        private uint events;

        /// <summary>The frame in which SOF_RD was last read, or else the one in which frames began.</summary>
        private ulong knownFrame;

        public UsbController(Cpu cpu, Clocks clocks, UsbMemory memory) : base("USBCTRL")
        {
            (lines, nanoseconds, this.clocks, this.memory) = (cpu.Chip.Interrupts, cpu.Chip.Timeline.Nanoseconds, clocks, memory);
            nextFrame = cpu.Chip.Timeline.NewAlarm(UpdateInterrupt);
            DefineHostRegisters();
            address = Define(0x00, "ADDR_ENDP", "ADDRESS:0-6 ENDPOINT:16-19").Obeyed("ADDRESS").Inert(HostOnly).OnWrite(NoteChange);
            main = Define(0x40, "MAIN_CTRL", "CONTROLLER_EN HOST_NDEVICE SIM_TIMING:31")
                .Obeyed("CONTROLLER_EN").Refused("HOST_NDEVICE", "USB host mode").OnWrite(NoteChange);
            Define(0x48, "SOF_RD", "COUNT:0-10").Status(ReadFrame);
            engine = Define(0x4C, "SIE_CTRL", "START_TRANS SEND_SETUP SEND_DATA RECEIVE_DATA STOP_TRANS PREAMBLE_EN:6 SOF_SYNC:8 SOF_EN KEEP_ALIVE_EN VBUS_EN "
                    + "RESUME RESET_BUS PULLDOWN_EN:15 PULLUP_EN RPU_OPT TRANSCEIVER_PD DIRECT_DM:24 DIRECT_DP DIRECT_EN "
                    + "EP0_INT_NAK EP0_INT_2BUF EP0_INT_1BUF EP0_DOUBLE_BUF EP0_INT_STALL")
                .Obeyed("PULLUP_EN TRANSCEIVER_PD EP0_INT_NAK EP0_INT_2BUF EP0_INT_1BUF EP0_DOUBLE_BUF EP0_INT_STALL")
                .Command("RESUME") // the host never suspends the bus, so there is nothing to wake
                .Refused("START_TRANS STOP_TRANS RESET_BUS", "USB host mode").Refused("DIRECT_EN", DirectDrive)
                .Inert("DIRECT_DM DIRECT_DP", "it needs DIRECT_EN, which is refused").Inert("RPU_OPT", "it is analogue").Inert(HostOnly).OnWrite(NoteChange);
            Define(0x50, "SIE_STATUS", "VBUS_DETECTED LINE_STATE:2-3 SUSPENDED SPEED:8-9 VBUS_OVER_CURR RESUME CONNECTED:16 SETUP_REC TRANS_COMPLETE BUS_RESET "
                    + "CRC_ERROR:24 BIT_STUFF_ERROR RX_OVERFLOW RX_TIMEOUT NAK_REC STALL_REC ACK_REC DATA_SEQ_ERROR")
                .Status("VBUS_DETECTED LINE_STATE SUSPENDED SPEED VBUS_OVER_CURR", ReadStatus).Command().OnWrite(bits => SetEvents(events & ~bits));

            // A transaction under way is dropped, so an endpoint is aborted at once.
            Register aborts = Define(0x60, "EP_ABORT", Endpoints).Obeyed().OnWrite(bits => NoteChange(aborted |= bits));
            Define(0x64, "EP_ABORT_DONE", Endpoints).Command().OnRead(() => aborted).OnWrite(bits => NoteChange(aborted &= ~bits));
            stallArms = Define(0x68, "EP_STALL_ARM", "EP0_IN EP0_OUT").Obeyed().OnWrite(NoteChange);
            endpoints = new UsbEndpoints(memory, engine, aborts, stallArms);
            Define(0x58, "BUFF_STATUS", Endpoints).Command().OnRead(() => endpoints.Done).OnWrite(bits =>
            {
                endpoints.ClearDone(bits);
                UpdateInterrupt();
            });
            Define(0x5C, "BUFF_CPU_SHOULD_HANDLE", Endpoints).Status(() => endpoints.ToHandle);
            Define(0x70, "EP_STATUS_STALL_NAK", Endpoints).Command().OnRead(() => endpoints.Refusals).OnWrite(bits => NoteChange(endpoints.Refusals &= ~bits));

            muxing = Define(0x74, "USB_MUXING", "TO_PHY TO_EXTPHY TO_DIGITAL_PAD SOFTCON")
                .Obeyed("TO_PHY TO_DIGITAL_PAD").Inert("SOFTCON", "it is for an external transceiver, which is refused").OnWrite(NoteChange);
            power = Define(0x78, "USB_PWR", "VBUS_EN VBUS_EN_OVERRIDE_EN VBUS_DETECT VBUS_DETECT_OVERRIDE_EN OVERCURR_DETECT OVERCURR_DETECT_EN")
                .Obeyed("VBUS_DETECT VBUS_DETECT_OVERRIDE_EN").Inert("VBUS_EN VBUS_EN_OVERRIDE_EN", HostOnly).OnWrite(NoteChange);
            direct = Define(0x7C, "USBPHY_DIRECT", "DP_PULLUP_HISEL DP_PULLUP_EN DP_PULLDN_EN DM_PULLUP_HISEL:4 DM_PULLUP_EN DM_PULLDN_EN TX_DP_OE:8 TX_DM_OE TX_DP TX_DM "
                    + "RX_PD TX_PD TX_FSSLEW TX_DIFFMODE RX_DD RX_DP RX_DM DP_OVCN DM_OVCN DP_OVV DM_OVV")
                .Status("RX_DD RX_DP RX_DM DP_OVCN DM_OVCN DP_OVV DM_OVV", () => When(IsPlusHigh, PlusIsHigh))
                .Obeyed("DP_PULLUP_EN").Inert("it needs its override, which is refused").OnWrite(NoteChange);
            string overridden = "DP_PULLUP_HISEL* DM_PULLUP_HISEL* DP_PULLUP_EN* DP_PULLDN_EN* DM_PULLDN_EN* TX_DP_OE* TX_DM_OE* TX_DP* TX_DM* "
                + "RX_PD* TX_PD* TX_FSSLEW* DM_PULLUP* TX_DIFFMODE*:15";
            overrides = Define(0x80, "USBPHY_DIRECT_OVERRIDE", overridden.Replace("*", "_OVERRIDE_EN"))
                .Obeyed("DP_PULLUP_EN_OVERRIDE_EN").Refused(null, DirectDrive).OnWrite(NoteChange);
            Define(0x84, "USBPHY_TRIM", "DP_PULLDN_TRIM:0-4 DM_PULLDN_TRIM:8-12", 0x1F1F).Inert("it is analogue");
            Define(0x88, "reserved", ""); // drivers that zero the whole block write here

            Define(0x8C, "INTR", Interrupts).Status(() => Raised);
            enabled = Define(0x90, "INTE", Interrupts).Obeyed().OnWrite(_ => UpdateInterrupt());
            forced = Define(0x94, "INTF", Interrupts).Obeyed().OnWrite(_ => UpdateInterrupt());
            Define(0x98, "INTS", Interrupts).Status(() => Pending);

            memory.ControlChanged += () => changed?.Invoke();
            clocks.Changed += () => changed?.Invoke();
            clocks.Gates.WorksInSleep(Title, () => line != UsbLineState.Idle);
        }

        event Action? IUsbDevice.Changed
        {
            add => changed += value;
            remove => changed -= value;
        }

        bool IUsbDevice.IsAttached => IsPulledUp;

        UsbLineState IUsbDevice.Line
        {
            set
            {
                bool connects = (line == UsbLineState.Frames) != (value == UsbLineState.Frames);
                (line, knownFrame) = (value, Frame);
                SetEvents(events | When(main.Has("CONTROLLER_EN"), When(connects, Connected) | When(line == UsbLineState.Reset, BusReset)));
            }
        }

        private bool IsPulledUp => !engine.Has("TRANSCEIVER_PD")
            && (overrides.Has("DP_PULLUP_EN_OVERRIDE_EN") ? direct.Has("DP_PULLUP_EN") : engine.Has("PULLUP_EN") && muxing.Has("TO_PHY"));

        private bool IsPlusHigh => IsPulledUp && line != UsbLineState.Reset;

        private bool HearsPackets => line == UsbLineState.Frames && hasVbus && main.Has("CONTROLLER_EN") && muxing.Has("TO_PHY")
            && GatedClock == null && clocks.UsbHz is >= ClockHz - ClockToleranceHz and <= ClockHz + ClockToleranceHz;

        private ulong Frame => nanoseconds.Now / UsbBus.FrameNanoseconds;

        private bool HasNewFrame => line == UsbLineState.Frames && Frame != knownFrame;

        private uint Raised =>
            When((events & TransferComplete) != 0, 1 << 3) | When(endpoints.Done != 0, 1 << 4) | When((events & SequenceError) != 0, 1 << 5)
            | When(hasVbus, 1 << 11) | When((events & BusReset) != 0, 1 << 12) | When((events & Connected) != 0, 1 << 13)
            | When((events & SetupReceived) != 0, 1 << 16) | When(HasNewFrame, FrameInterrupt)
            | When(aborted != 0, 1 << 18) | When(endpoints.Refusals != 0, 1 << 19);

        private uint Pending => Raised & enabled.Value | forced.Value;

        public override void Reset()
        {
            base.Reset();
            endpoints.Reset();
            (aborted, events) = (0, 0);
            NoteChange(0);
        }

        UsbHandshake IUsbDevice.Answer(UsbToken token)
        {
            if (token.Address != address["ADDRESS"] || !HearsPackets)
            {
                return UsbHandshake.NotReady;
            }
            UsbHandshake answer = token.Kind == UsbTokenKind.Setup ? UsbHandshake.Ready : endpoints.Answer(UsbEndpoints.IndexOf(token));
            UpdateInterrupt();
            return answer;
        }

        UsbPacket IUsbDevice.Peek(UsbToken token) => endpoints.Peek(UsbEndpoints.IndexOf(token));

        void IUsbDevice.Complete(UsbToken token, UsbPacket packet)
        {
            int index = UsbEndpoints.IndexOf(token);
            if (token.Kind == UsbTokenKind.Setup)
            {
                packet.Data.CopyTo(memory.Contents, 0);
                stallArms.Value = 0;
                SetEvents(events | SetupReceived);
            }
            else if (token.Kind == UsbTokenKind.Out && packet.IsData1 != endpoints.ExpectsData1(index))
            {
                SetEvents(events | SequenceError); // USB 2.0, 8.6.4: it is acknowledged, and dropped as a repeat
            }
            else
            {
                bool wasLast = endpoints.Complete(index, packet.Data);
                SetEvents(events | When(wasLast, TransferComplete) | When(token.Kind == UsbTokenKind.In, AckReceived));
            }
        }

        private void DefineHostRegisters()
        {
            for (uint number = 1; number < 16; number++)
            {
                Define(4 * number, $"ADDR_ENDP{number}", "ADDRESS:0-6 ENDPOINT:16-19 INTEP_DIR:25 INTEP_PREAMBLE").Inert(HostOnly);
            }
            Define(0x44, "SOF_WR", "COUNT:0-10").Refused("COUNT", "USB host mode");
            Define(0x54, "INT_EP_CTRL", "INT_EP_ACTIVE:1-15").Inert(HostOnly);
            Define(0x6C, "NAK_POLL", "DELAY_LS:0-9 DELAY_FS:16-25", 0x100010).Inert(HostOnly);
        }

        // The SDK's way round erratum RP2040-E5 turns to the digital pads for a millisecond, and forces an idle line on them.
        private uint ReadStatus() => events & ~Connected | When(line == UsbLineState.Frames, Connected)
            | When(hasVbus, VbusDetected) | When(IsPlusHigh || muxing.Has("TO_DIGITAL_PAD"), IdleLine);

        private uint ReadFrame()
        {
            knownFrame = Frame;
            UpdateInterrupt();
            return When(line == UsbLineState.Frames, (uint)knownFrame % 2048);
        }

        private void SetEvents(uint bits)
        {
            events = bits;
            UpdateInterrupt();
        }

        private void NoteChange(uint written)
        {
            hasVbus = power.Has("VBUS_DETECT") && power.Has("VBUS_DETECT_OVERRIDE_EN");
            changed?.Invoke();
            UpdateInterrupt();
        }

        /// <summary>A frame costs nothing, unless firmware has asked to be interrupted by it.</summary>
        private void UpdateInterrupt()
        {
            lines.Set(Irq, Pending != 0);
            bool awaitsFrame = line == UsbLineState.Frames && (enabled.Value & FrameInterrupt) != 0 && !HasNewFrame;
            if (awaitsFrame || nextFrame.IsSet)
            {
                nextFrame.Set(awaitsFrame ? nanoseconds : null, (knownFrame + 1) * UsbBus.FrameNanoseconds);
            }
        }
    }
}
