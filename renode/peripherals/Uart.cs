using System;
using Antmicro.Renode.Peripherals.UART;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// A PL011 (datasheet 4.2): its registers and interrupts. Sending takes the time that the baud rate and the frame
    /// give, so that printf costs what it does on the chip. The host at the other end always has the same settings.
    /// </summary>
    public sealed class Uart : RegisterBlock, IUART
    {
        // Bits of UARTFR.
        private const uint ClearToSend = 1, DataSetReady = 1 << 1, CarrierDetect = 1 << 2, Ring = 1 << 8;
        private const uint Busy = 1 << 3, ReceiveEmpty = 1 << 4, TransmitFull = 1 << 5, ReceiveFull = 1 << 6, TransmitEmpty = 1 << 7;

        private const string Interrupts = "RI*M CTS*M DCD*M DSR*M RX* TX* RT* FE* PE* BE* OE*";
        private const uint ReceiveDma = 1, TransmitDma = 2, DmaStopsOnError = 4;
        private static readonly int[] TriggerLevels = { 4, 8, 16, 24, 28 };

        private readonly Cpu cpu;
        private readonly InterruptLines lines;
        private readonly Clocks clocks;
        private readonly UserPins bank;
        private readonly UartPins pins;
        private readonly DataRequests requests;
        private readonly int irq, transmitRequest, receiveRequest;
        private readonly UartTransmitter transmitter;
        private readonly UartReceiver receiver;
        private readonly Register wholeDivisor, fractionalDivisor, line, control, levels, mask, dma;
        private UartWiring wiring = new(false, null, null);
        private uint divisor64ths;
        private uint modemFlags;
        private uint modemInterrupts;
        private bool loopsBack, automaticRequest, manualRequest;

        public Uart(string title, int irq, Cpu cpu, Clocks clocks, UserPins pins) : base(title)
        {
            (this.cpu, lines, requests, this.clocks, bank, this.irq) = (cpu, cpu.Chip.Interrupts, cpu.Chip.Requests, clocks, pins, irq);
            transmitRequest = title == "UART0" ? DataRequests.Uart0 : DataRequests.Uart1;
            receiveRequest = transmitRequest + 1;
            receiver = new UartReceiver(cpu.Chip.Timeline, ReceiverChanged);
            transmitter = new UartTransmitter(cpu.Chip.Timeline, bank.Pins, UpdateLines, TellHost, receiver.Arrive);
            this.pins = new UartPins(bank.Pins, this, cpu.Chip.Timeline.Nanoseconds, transmitter, receiver);

            Define(0x00, "UARTDR", "DATA:0-7 FE PE BE OE").Command("DATA").OnWrite(Transmit).Status(receiver.Take);
            Define(0x04, "UARTRSR", "FE PE BE OE").Command()
                .OnRead(() => receiver.LastErrors | When(receiver.HasOverrun, 8)).OnWrite(_ => (receiver.LastErrors, receiver.HasOverrun) = (0, false));
            Define(0x18, "UARTFR", "CTS DSR DCD BUSY RXFE TXFF RXFF TXFE RI").Status(ReadFlags);
            Define(0x20, "UARTILPR", "ILPDVSR:0-7").Inert("it is for IrDA, which is refused");
            wholeDivisor = Define(0x24, "UARTIBRD", "BAUD_DIVINT:0-15").Obeyed();
            fractionalDivisor = Define(0x28, "UARTFBRD", "BAUD_DIVFRAC:0-5").Obeyed();
            line = Define(0x2C, "UARTLCR_H", "BRK PEN EPS STP2 FEN WLEN:5-6 SPS").Obeyed().OnWrite(_ =>
            {
                // Only a write here puts the two divisor registers into effect.
                divisor64ths = When(wholeDivisor.Value != 0, 64 * wholeDivisor.Value + fractionalDivisor.Value);
                Configure();
            });
            control = Define(0x30, "UARTCR", "UARTEN SIREN SIRLP LBE:7 TXE RXE DTR RTS OUT1 OUT2 RTSEN CTSEN", 0x300)
                .Refused("SIREN", "IrDA").Inert("SIRLP", "it is for IrDA, which is refused").Obeyed().OnWrite(_ => Configure());
            levels = Define(0x34, "UARTIFLS", "TXIFLSEL:0-2 RXIFLSEL:3-5", 0x12).Obeyed().OnWrite(_ => Configure())
                .Only("TXIFLSEL", IsTriggerLevel, "a reserved FIFO level").Only("RXIFLSEL", IsTriggerLevel, "a reserved FIFO level");
            mask = Define(0x38, "UARTIMSC", InterruptLayout("IM")).Obeyed().OnWrite(_ => UpdateLines());
            Define(0x3C, "UARTRIS", InterruptLayout("RIS", "RMIS")).Status(() => RawInterrupts);
            Define(0x40, "UARTMIS", InterruptLayout("MIS")).Status(() => RawInterrupts & mask.Value);
            Define(0x44, "UARTICR", InterruptLayout("IC")).Command().OnWrite(ClearInterrupts);
            dma = Define(0x48, "UARTDMACR", "RXDMAE TXDMAE DMAONERR").Obeyed().OnWrite(_ => UpdateLines());
            PrimeCell.DefineIdentity(Registers, "UART", partNumber: 0x11);

            requests.Connect(transmitRequest, () => Ready(TransmitDma));
            requests.Connect(receiveRequest, () => Ready(ReceiveDma));
            requests.AwaitedChanged += () =>
            {
                transmitter.CatchUp();
                transmitter.Pace(requests.IsAwaited(transmitRequest));
            };
            clocks.Changed += Configure;
            clocks.Gates.WorksInSleep(title, () => transmitter.IsSending);
            cpu.Resuming += receiver.Admit;
        }

        public event Action<byte>? CharReceived;

        public uint BaudRate => divisor64ths == 0 ? 0 : (uint)(4 * clocks.PeripheralHz / divisor64ths);

        public Bits StopBits => line.Has("STP2") ? Bits.Two : Bits.One;

        public Parity ParityBit =>
            !line.Has("PEN") ? Parity.None
            : line.Has("SPS") ? (line.Has("EPS") ? Parity.Forced0 : Parity.Forced1)
            : line.Has("EPS") ? Parity.Even : Parity.Odd;

        internal override bool HasInterposer => true;

        internal UartReceiver Receiver => receiver;

        internal bool IsEnabled => control.Has("UARTEN");

        internal bool RequestsToSend => automaticRequest ? !receiver.IsAtLevel : manualRequest;

        private uint RawInterrupts => modemInterrupts | receiver.Interrupts | transmitter.Interrupts;

        /// <summary>Joins the UART to an open file descriptor of Renode's, such as one side of a pty.</summary>
        public void ConnectDescriptor(int descriptor) => HostPort.Connect(descriptor, this, cpu);

        /// <summary>Saves what the UART sends in a file, up to a size.</summary>
        public void SaveOutput(string path, long mostBytes) => _ = new OutputFile(cpu, this, path, mostBytes);

        /// <summary>Called on another thread. The core sees the byte when it next resumes, or when it next accesses the UART.</summary>
        public void WriteChar(byte value) => receiver.Offer(value);

        public override void Reset()
        {
            bank.Pins.CatchUp();
            base.Reset();
            transmitter.Reset();
            receiver.Reset();
            (divisor64ths, modemFlags, modemInterrupts) = (0, 0, 0);
            Configure();
        }

        internal void FollowClearToSend()
        {
            if (!loopsBack && (pins.IsClearToSend == true) != ((modemFlags & ClearToSend) != 0))
            {
                Configure();
            }
        }

        private protected override void CatchUp()
        {
            transmitter.CatchUp();
            receiver.Admit();
        }

        private static bool IsTriggerLevel(uint selection) => selection < TriggerLevels.Length;

        /// <summary>The layout of one of the four interrupt registers. A field's name is the interrupt's, plus the register's suffix.</summary>
        private static string InterruptLayout(string suffix, string? modemSuffix = null) =>
            Interrupts.Replace("*M", modemSuffix ?? "M" + suffix).Replace("*", suffix);

        private uint ReadFlags() =>
            When(transmitter.IsBusy, Busy) | When(transmitter.IsEmpty, TransmitEmpty) | When(transmitter.IsFull, TransmitFull)
            | When(receiver.IsEmpty, ReceiveEmpty) | When(receiver.IsFull, ReceiveFull) | modemFlags;

        private void Transmit(uint value)
        {
            if (control.Has("CTSEN") && !loopsBack && pins.IsClearToSend == null)
            {
                throw control.Refusal("flow control with no CTS pin", "CTSEN");
            }
            bool wasIdle = !transmitter.IsBusy;
            transmitter.Add((byte)value);
            if (wasIdle)
            {
                UpdatePins();
            }
        }

        private void TellHost(byte value)
        {
            if (CharReceived != null && !wiring.IsCutOff)
            {
                CharReceived(wiring.TransmitRefusal == null ? value : throw wiring.TransmitRefusal);
            }
        }

        private void ClearInterrupts(uint bits)
        {
            transmitter.Interrupts &= ~bits;
            receiver.Interrupts &= ~bits;
            modemInterrupts &= ~bits;
            UpdateLines();
        }

        /// <summary>The transfers that one of the two DMA requests allows now.</summary>
        private uint Ready(uint direction)
        {
            CatchUp();
            bool isStopped = (dma.Value & DmaStopsOnError) != 0 && (receiver.Interrupts & UartReceiver.ErrorInterrupts) != 0;
            return When((dma.Value & direction) != 0, (uint)(direction == TransmitDma ? transmitter.Room : isStopped ? 0 : receiver.Level));
        }

        internal void Configure()
        {
            transmitter.CatchUp(); // under the settings that held until now
            (loopsBack, automaticRequest, manualRequest) = (control.Has("LBE"), control.Has("RTSEN"), control.Has("RTS"));
            if (IsEnabled && loopsBack && (line.Has("BRK") || automaticRequest))
            {
                throw control.Refusal("a break or automatic RTS in loopback", "LBE");
            }
            wiring = bank.WiringOf(pins.Transmit, pins.Receive);
            SenseModemLines();

            ulong hz = IsEnabled && GatedClock == null ? clocks.PeripheralHz : 0;
            var frame = new UartFrame(5 + (int)line["WLEN"], ParityBit, line.Has("STP2") ? 2 : 1, divisor64ths, hz);
            bool hasFifos = line.Has("FEN"), receives = IsEnabled && control.Has("RXE");
            bool mayStart = frame.Nanoseconds != 0 && control.Has("TXE") && (!control.Has("CTSEN") || (modemFlags & ClearToSend) != 0);
            receiver.Configure(frame, hasFifos, hasFifos ? TriggerLevels[levels["RXIFLSEL"]] : 1, receives && !loopsBack, wiring.ReceiveRefusal);
            transmitter.Configure(frame, hasFifos, hasFifos ? TriggerLevels[levels["TXIFLSEL"]] : 0, mayStart, IsEnabled && line.Has("BRK"), receives && loopsBack);
            pins.Configure(receives && !loopsBack ? frame : UartFrame.None);
            UpdateLines();
            UpdatePins();
        }

        /// <summary>Only CTS can come from a pin. In loopback, each modem output feeds an input. A change raises an interrupt.</summary>
        private void SenseModemLines()
        {
            uint flags = !loopsBack ? When(pins.IsClearToSend == true, ClearToSend)
                : When(manualRequest, ClearToSend) | When(control.Has("DTR"), DataSetReady) | When(control.Has("OUT1"), CarrierDetect) | When(control.Has("OUT2"), Ring);
            uint changed = flags ^ modemFlags;
            modemInterrupts |= Raise(Ring, "RIMIM") | Raise(ClearToSend, "CTSMIM") | Raise(CarrierDetect, "DCDMIM") | Raise(DataSetReady, "DSRMIM");
            modemFlags = flags;

            uint Raise(uint flag, string interrupt) => When((changed & flag) != 0, mask.MaskOf(interrupt));
        }

        private void ReceiverChanged()
        {
            UpdateLines();
            if (automaticRequest)
            {
                UpdatePins();
            }
        }

        private void UpdatePins()
        {
            pins.Refresh();
            bank.Pins.Plan();
        }

        private void UpdateLines()
        {
            lines.Set(irq, (RawInterrupts & mask.Value) != 0);
            requests.Notify(transmitRequest);
            requests.Notify(receiveRequest);
        }
    }
}
