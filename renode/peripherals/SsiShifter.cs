using System;
using System.Collections.Generic;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>Some bytes on the wire to the flash chip, highest first, and the cycles that they take.</summary>
    /// <param name="IsKept">Whether the chip's reply goes to the receive FIFO.</param>
    /// <param name="FramesToRead">How many frames of data are read once nothing more is waiting to be sent.</param>
    internal sealed record SsiFrame(uint Bits, uint Bytes, uint Cycles, bool IsKept, uint FramesToRead = 0);

    /// <summary>The SSI's two FIFOs and its shift register. Frames follow each other with no gap.</summary>
    internal sealed class SsiShifter
    {
        public const int FifoDepth = 16;

        private readonly TickCounter cycles;
        private readonly Alarm frameEnd;
        private readonly IWire wire;
        private readonly Queue<SsiFrame> outgoing = new();
        private readonly Queue<uint> incoming = new();
        private SsiFrame? shifted;
        private ulong endCycle;
        private uint framesToRead;
        private bool isReading;

        public SsiShifter(Timeline timeline, IWire wire)
        {
            (cycles, this.wire) = (timeline.Cycles, wire);
            frameEnd = timeline.NewAlarm(() =>
            {
                CatchUp();
                Schedule();
            });
        }

        public interface IWire
        {
            /// <summary>The frame in which the SSI reads data.</summary>
            SsiFrame DataFrame { get; }

            /// <summary>True if the end of a frame has an effect at once, and not only when firmware next looks.</summary>
            bool IsWatched { get; }

            byte Exchange(byte sent);

            void EndFrame(bool isLast);
        }

        public bool IsBusy => shifted != null;

        public uint Waiting => (uint)outgoing.Count;

        public uint Received => (uint)incoming.Count;

        public void Clear()
        {
            outgoing.Clear();
            incoming.Clear();
            (shifted, framesToRead, isReading) = (null, 0, false);
            Schedule();
        }

        /// <summary>A frame written to a full FIFO is lost.</summary>
        public void Add(SsiFrame frame)
        {
            if (outgoing.Count < FifoDepth)
            {
                outgoing.Enqueue(frame);
            }
            if (shifted == null)
            {
                StartNext(cycles.Now);
                Schedule();
            }
        }

        public uint Take() => incoming.TryDequeue(out uint reply) ? reply : 0;

        public void CatchUp()
        {
            while (shifted is SsiFrame frame && endCycle <= cycles.Now)
            {
                shifted = null;
                uint reply = 0;
                for (int shift = 8 * (int)frame.Bytes - 8; shift >= 0; shift -= 8)
                {
                    reply = reply << 8 | wire.Exchange((byte)(frame.Bits >> shift));
                }
                if (frame.IsKept && incoming.Count < FifoDepth)
                {
                    incoming.Enqueue(reply);
                }
                StartNext(endCycle);
                wire.EndFrame(isLast: shifted == null);
            }
        }

        public void Schedule()
        {
            if (IsBusy && wire.IsWatched)
            {
                frameEnd.Set(cycles, endCycle);
            }
            else if (frameEnd.IsSet)
            {
                frameEnd.Cancel();
            }
        }

        private void StartNext(ulong startCycle)
        {
            isReading = framesToRead > 0 && (isReading || outgoing.Count == 0);
            if (isReading)
            {
                (shifted, framesToRead) = (wire.DataFrame, framesToRead - 1);
            }
            else if (outgoing.TryDequeue(out shifted))
            {
                framesToRead = shifted.FramesToRead;
            }
            endCycle = startCycle + (shifted?.Cycles ?? 0);
        }
    }
}
