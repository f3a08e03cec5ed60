using System;
using System.Collections.Generic;
using System.Linq;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>The host's driver for a device's first serial port (CDC ACM). It opens the port as soon as the device is configured.</summary>
    internal sealed class UsbSerial
    {
        private const byte CommunicationsClass = 2, AbstractControlModel = 2, DataClass = 10;
        private const byte ToInterface = 0x21, SetLineCoding = 0x20, SetControlLineState = 0x22;
        private const ushort DtrAndRts = 3;

        // 115,200 baud, one stop bit, no parity, eight data bits.
        private static readonly byte[] LineCoding = { 0x00, 0xC2, 0x01, 0x00, 0, 0, 8 };

        private readonly UsbHost host;
        private UsbPipe? toDevice;

        public UsbSerial(UsbHost host)
        {
            this.host = host;
            host.Configured += Open;
            host.Bus.Detached += () => toDevice = null;
        }

        public event Action? Opened;

        /// <summary>Raised when a device turns out to have no serial port.</summary>
        public event Action? Lacking;

        public event Action<byte[]>? Heard;

        /// <summary>The size of a packet to the device, or 0 while no port is open.</summary>
        public int PacketBytes => toDevice?.PacketBytes ?? 0;

        /// <summary>Sends bytes to the open port, and calls back if the device takes them.</summary>
        public void Write(byte[] data, Action taken) => host.Bus.Submit(new UsbTransfer(toDevice!, data, transfer =>
        {
            if (transfer.Outcome == UsbOutcome.Done)
            {
                taken();
            }
        }));

        private void Open(IReadOnlyList<UsbInterface> interfaces)
        {
            UsbInterface? control = interfaces.FirstOrDefault(each => (each.Class, each.Subclass) == (CommunicationsClass, AbstractControlModel));
            List<UsbPipe>? pipes = interfaces.SkipWhile(each => each != control).FirstOrDefault(each => each.Class == DataClass)?.Pipes;
            if (pipes?.Find(pipe => pipe.Endpoint >= UsbPipe.In) is not UsbPipe inward || pipes.Find(pipe => pipe.Endpoint < UsbPipe.In) is not UsbPipe outward)
            {
                Lacking?.Invoke();
                return;
            }
            host.Listen(inward, data => Heard?.Invoke(data));

            // Both requests are optional, so the port opens even if the device refuses them.
            host.Request(ToInterface, SetLineCoding, 0, control!.Number, LineCoding, _ =>
                host.Request(ToInterface, SetControlLineState, DtrAndRts, control.Number, Array.Empty<byte>(), _ =>
                {
                    toDevice = outward;
                    Opened?.Invoke();
                }));
        }
    }
}
