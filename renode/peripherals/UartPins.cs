using System;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>A UART's side of its pins. It drives TX and RTS, follows CTS, and takes characters from an RX pin that has a wire.</summary>
    internal sealed class UartPins : PinUser
    {
        // Datasheet 2.19.2: each four pins are TX, RX, CTS and RTS of one UART.
        private const uint Uart0Pins = 0x300FF00F, TransmitPins = 0x11111111;
        private const uint ReceivePins = TransmitPins << 1, ClearPins = TransmitPins << 2, RequestPins = TransmitPins << 3;

        private readonly Uart uart;
        private readonly TickCounter nanoseconds;
        private readonly UartTransmitter transmitter;
        private readonly UartReceiver receiver;
        private UartFrame frame = UartFrame.None;
        private bool wasHigh;

        // The character on its way in: when its start bit began, and its bits so far, from that one up.
        private ulong? startNanosecond;
        private uint sampled;
        private int sampledCount;

        public UartPins(Pins pins, Uart uart, TickCounter nanoseconds, UartTransmitter transmitter, UartReceiver receiver)
            : base(pins, PinFunction.Uart, uart.Title == "UART0" ? Uart0Pins : ~Uart0Pins) =>
            (this.uart, this.nanoseconds, this.transmitter, this.receiver) = (uart, nanoseconds, transmitter, receiver);

        public uint Transmit => Connected & TransmitPins;

        public uint Receive => Connected & ReceivePins;

        /// <summary>Null if no pin is the UART's CTS.</summary>
        public bool? IsClearToSend => (Connected & ClearPins) == 0 ? null : (Pins.Direct & Connected & ClearPins) == 0;

        public override ulong SignalCycle => startNanosecond != null || !Pins.AreSettled(Watched) ? Due : Never;

        /// <summary>The frame is <see cref="UartFrame.None"/> if the receiver does not listen to its pin.</summary>
        public void Configure(UartFrame received)
        {
            frame = (Receive & Pins.Wires.Joined) != 0 ? received : UartFrame.None;
            Watched = Connected & ClearPins | (frame.Nanoseconds != 0 ? Receive : 0);
            Signals = Watched != 0;
            startNanosecond = frame.Nanoseconds != 0 ? startNanosecond : null;
            Due = Watched != 0 ? Pins.Now + 1 : Never;
        }

        public override void Reconnect() => uart.Configure();

        public override void Step()
        {
            transmitter.CatchUp();
            if (Watched != 0)
            {
                uart.FollowClearToSend();
                Listen();
            }
            Refresh();
        }

        /// <summary>Call it when the transmitter or the receiver has changed.</summary>
        public void Refresh()
        {
            Pins.Drive(this, (transmitter.Level ? TransmitPins : 0) | (uart.RequestsToSend ? 0 : RequestPins), TransmitPins | RequestPins);
            if (transmitter.NextBitNanosecond is ulong edge)
            {
                Due = Math.Min(Due, Pins.StepForEdge(nanoseconds.CycleOf(edge), Transmit));
            }
        }

        /// <summary>A fall of the line starts a character, and each bit is sampled in its middle (datasheet 4.2.3.2.2).</summary>
        private void Listen()
        {
            bool isHigh = (Pins.Direct & Receive) != 0;
            ulong now = nanoseconds.At(Pins.Now);
            if (startNanosecond == null && wasHigh && !isHigh && frame.Nanoseconds != 0)
            {
                (startNanosecond, sampled, sampledCount) = (now, 0, 0);
            }
            wasHigh = isHigh;
            if (now >= startNanosecond + frame.MiddleOf(sampledCount))
            {
                sampled |= (isHigh ? 1u : 0) << sampledCount++;
                if (sampledCount == frame.SampledBits)
                {
                    receiver.Arrive(frame.Decode(sampled), now);
                }
                bool wasGlitch = sampled % 2 == 1;
                startNanosecond = wasGlitch || sampledCount == frame.SampledBits ? null : startNanosecond;
            }
            Due = Math.Min(Due, startNanosecond is ulong start ? nanoseconds.CycleOf(start + frame.MiddleOf(sampledCount)) : Never);
            Due = Math.Min(Due, Pins.AreSettled(Watched) ? Never : Pins.Now + 1);
        }
    }
}
