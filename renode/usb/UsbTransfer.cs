using System;
using System.Collections.Generic;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>The host's end of an endpoint. It carries one transfer at a time.</summary>
    internal sealed class UsbPipe
    {
        /// <summary>In an endpoint's address, and in a request's type, the bit for the direction toward the host.</summary>
        public const byte In = 0x80;

        public UsbPipe(uint address, byte endpoint, int packetBytes, uint intervalFrames = 0) =>
            (Address, Endpoint, PacketBytes, IntervalFrames) = (address, endpoint, packetBytes, intervalFrames);

        public uint Address { get; }

        public byte Endpoint { get; }

        public int PacketBytes { get; }

        /// <summary>For an interrupt endpoint, the frames from one packet to the next; otherwise 0.</summary>
        public uint IntervalFrames { get; }

        public bool IsData1 { get; set; }

        /// <summary>The earliest time of its next transaction.</summary>
        public ulong DueNanosecond { get; set; }
    }

    internal enum UsbOutcome
    {
        Pending,
        Done,
        Stalled,
        TimedOut,
    }

    /// <summary>A control, bulk or interrupt transfer (USB 2.0, 8.5), which knows the transaction that it needs next.</summary>
    internal sealed class UsbTransfer
    {
        private readonly byte[]? setup;
        private readonly byte[] toSend;
        private readonly List<byte> received = new();
        private readonly int length;
        private readonly bool reads;
        private Stage stage;
        private int moved;

        /// <param name="toSend">The data of a transfer that writes. For one that reads, only its length counts: the most to read.</param>
        public UsbTransfer(UsbPipe pipe, byte[] toSend, Action<UsbTransfer> ended, byte[]? setup = null)
        {
            (Pipe, this.toSend, length, Ended, this.setup) = (pipe, toSend, toSend.Length, ended, setup);
            reads = ((setup?[0] ?? pipe.Endpoint) & UsbPipe.In) != 0;
            stage = setup == null ? Stage.Data : Stage.Setup;
        }

        private enum Stage
        {
            Setup,
            Data,
            Status,
        }

        public UsbPipe Pipe { get; }

        public Action<UsbTransfer> Ended { get; }

        public UsbOutcome Outcome { get; set; }

        public ulong DeadlineNanosecond { get; init; } = Timeline.Never;

        public byte[] Received => received.ToArray();

        public UsbToken NextToken => new(
            stage switch
            {
                Stage.Setup => UsbTokenKind.Setup,
                Stage.Data => reads ? UsbTokenKind.In : UsbTokenKind.Out,
                _ => reads && length > 0 ? UsbTokenKind.Out : UsbTokenKind.In,
            },
            Pipe.Address,
            Pipe.Endpoint & 0xF);

        /// <summary>What follows a SETUP or OUT token.</summary>
        public UsbPacket NextPacket => stage switch
        {
            Stage.Setup => new(setup!, IsData1: false),
            Stage.Data => new(toSend[moved..Math.Min(length, moved + Pipe.PacketBytes)], Pipe.IsData1),
            _ => new(Array.Empty<byte>(), IsData1: true),
        };

        /// <summary>Takes note of a packet that has been acknowledged, in either direction.</summary>
        public void Advance(UsbPacket packet)
        {
            if (stage != Stage.Setup && packet.IsData1 != Pipe.IsData1)
            {
                return; // USB 2.0, 8.6.4: the host takes it for a repeat, and drops it
            }
            Pipe.IsData1 = !packet.IsData1;
            if (stage == Stage.Data)
            {
                moved += packet.Data.Length;
                received.AddRange(reads ? packet.Data : Array.Empty<byte>());
                if (moved < length && packet.Data.Length >= Pipe.PacketBytes)
                {
                    return;
                }
            }
            if (setup == null || stage == Stage.Status)
            {
                Outcome = UsbOutcome.Done;
                return;
            }
            (stage, Pipe.IsData1) = (stage == Stage.Setup && length > 0 ? Stage.Data : Stage.Status, true);
        }
    }
}
