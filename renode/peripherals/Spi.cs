namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>A PL022 (datasheet 4.4): its registers, interrupts and DMA requests.</summary>
    public sealed class Spi : WorkingBlock
    {
        private const int FirstIrq = 18;
        private const uint Overrun = 1, Timeout = 2, ReceiveHalfFull = 4, TransmitHalfEmpty = 8;
        private const uint ReceiveDma = 1, TransmitDma = 2;

        private readonly Timeline timeline;
        private readonly Clocks clocks;
        private readonly Pins pins;
        private readonly SpiShifter shifter;
        private readonly Register format, control, prescaler, mask, dma;
        private readonly int irq, transmitRequest, receiveRequest;

        public Spi(int number, Cpu cpu, Clocks clocks, UserPins pins) : base($"SPI{number}", cpu, clocks)
        {
            (timeline, this.clocks, this.pins, irq) = (cpu.Chip.Timeline, clocks, pins.Pins, FirstIrq + number);
            transmitRequest = number == 0 ? DataRequests.Spi0 : DataRequests.Spi1;
            receiveRequest = transmitRequest + 1;

            format = Define(0x00, "SSPCR0", "DSS:0-3 FRF:4-5 SPO SPH SCR:8-15").Refused("FRF", "a TI or Microwire frame").Obeyed().OnWrite(_ => FollowClocks());
            control = Define(0x04, "SSPCR1", "LBM SSE MS SOD").Inert("SOD", "it is for a slave's transfers, which are refused").Obeyed().OnWrite(_ => FollowClocks());
            shifter = new SpiShifter(this.pins, number, format, control, UpdateLines);
            Define(0x08, "SSPDR", "DATA:0-15").Command().OnWrite(word => shifter.ToTransmit.TryAdd(word)).OnRead(() =>
            {
                uint word = shifter.Take();
                AfterWrite();
                return word;
            });
            Define(0x0C, "SSPSR", "TFE TNF RNE RFF BSY").Status(() => When(shifter.ToTransmit.IsEmpty, 1) | When(!shifter.ToTransmit.IsFull, 2)
                | When(!shifter.Received.IsEmpty, 4) | When(shifter.Received.IsFull, 8) | When(shifter.IsBusy, 16));
            prescaler = Define(0x10, "SSPCPSR", "CPSDVSR:0-7").Obeyed().OnWrite(MakeEven);
            mask = Define(0x14, "SSPIMSC", "RORIM RTIM RXIM TXIM").Obeyed();
            Define(0x18, "SSPRIS", "RORRIS RTRIS RXRIS TXRIS").Status(() => RawInterrupts);
            Define(0x1C, "SSPMIS", "RORMIS RTMIS RXMIS TXMIS").Status(() => RawInterrupts & mask.Value);
            Define(0x20, "SSPICR", "RORIC RTIC").Command().OnWrite(bits =>
            {
                shifter.HasOverrun &= (bits & Overrun) == 0;
                shifter.HasTimedOut &= (bits & Timeout) == 0;
            });
            dma = Define(0x24, "SSPDMACR", "RXDMAE TXDMAE").Obeyed();
            PrimeCell.DefineIdentity(Registers, "SSP", partNumber: 0x22);

            ConnectRequest(transmitRequest, () => When((dma.Value & TransmitDma) != 0, shifter.ToTransmit.Room));
            ConnectRequest(receiveRequest, () => When((dma.Value & ReceiveDma) != 0, shifter.Received.Level));
        }

        internal override bool HasInterposer => true;

        private protected override bool IsWorking => shifter.IsBusy;

        private uint RawInterrupts => When(shifter.HasOverrun, Overrun) | When(shifter.HasTimedOut, Timeout)
            | When(2 * shifter.Received.Level >= SpiShifter.FifoDepth, ReceiveHalfFull) | When(2 * shifter.ToTransmit.Level <= SpiShifter.FifoDepth, TransmitHalfEmpty);

        private protected override void ResetState()
        {
            shifter.Reset();
            FollowClocks();
        }

        // Datasheet 4.4.2.3: a bit lasts CPSDVSR * (1 + SCR) periods of clk_peri.
        private protected override void FollowClocks() =>
            shifter.Configure(prescaler.Value / 2 * (1 + format["SCR"]), control.Has("SSE") ? clocks.PeripheralHz : 0, timeline.SystemHz);

        private protected override void CatchUp() => pins.CatchUp();

        private protected override void AfterWrite()
        {
            shifter.Schedule(signals: mask.Value != 0 || Requests.IsAwaited(transmitRequest) || Requests.IsAwaited(receiveRequest));
            UpdateLines();
            pins.Plan();
        }

        private void MakeEven(uint divisor)
        {
            prescaler.Value = divisor & ~1u;
            FollowClocks();
        }

        private void UpdateLines()
        {
            Lines.Set(irq, (RawInterrupts & mask.Value) != 0);
            Requests.Notify(transmitRequest);
            Requests.Notify(receiveRequest);
        }
    }
}
