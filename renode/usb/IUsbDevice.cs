using System;

namespace Antmicro.Renode.Peripherals.RP2040
{
    internal enum UsbLineState
    {
        /// <summary>The host sends nothing, or there is no host.</summary>
        Idle,
        Reset,

        /// <summary>The host starts a frame at each whole millisecond.</summary>
        Frames,
    }

    internal enum UsbTokenKind
    {
        Setup,
        In,
        Out,
    }

    internal enum UsbHandshake
    {
        /// <summary>A NAK, or no answer at all. The host will try again.</summary>
        NotReady,
        Ready,
        Stall,
    }

    /// <summary>The packet that starts a transaction, and says where it goes.</summary>
    internal sealed record UsbToken(UsbTokenKind Kind, uint Address, int Endpoint);

    /// <summary>A data packet. Its PID alternates between DATA0 and DATA1, so that a repeat can be told from the next packet.</summary>
    internal sealed record UsbPacket(byte[] Data, bool IsData1);

    /// <summary>A full-speed device, as the other end of the cable sees it.</summary>
    internal interface IUsbDevice
    {
        /// <summary>Raised whenever <see cref="IsAttached"/>, or the answer to a token, may have changed.</summary>
        event Action? Changed;

        /// <summary>True while the device pulls D+ up.</summary>
        bool IsAttached { get; }

        UsbLineState Line { set; }

        UsbHandshake Answer(UsbToken token);

        /// <summary>The packet that an IN token would get. The device must be ready.</summary>
        UsbPacket Peek(UsbToken token);

        /// <summary>Ends a transaction for which the device is ready. For an IN token, the packet is the one that it sent.</summary>
        void Complete(UsbToken token, UsbPacket packet);
    }
}
