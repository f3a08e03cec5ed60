using System;
using System.Collections.Generic;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// A UART's transmit FIFO and shift register. The host gets each byte as soon as it is sure to be sent,
    /// so that it sees all the output of a program that ends before its FIFO is empty.
    /// </summary>
    internal sealed class UartTransmitter
    {
        private const uint Interrupt = 1 << 5;

        private readonly TickCounter nanoseconds;
        private readonly Pins pins;
        private readonly Alarm nextEvent;
        private readonly Action changed;
        private readonly Action<byte> tellHost;
        private readonly Action<uint, ulong> loopBack;
        private readonly Queue<byte> fifo = new();

        /// <summary>The bytes at the end of the FIFO that have not yet been passed to the host.</summary>
        private readonly Queue<byte> untold = new();

        private UartFrame frame = UartFrame.None;
        private int depth = 1, triggerLevel;
        private bool runs, breaks, loopsBack, pacesDma;

        // The character in the shift register. Its frame is null when there is none.
        private UartFrame? shiftedFrame;
        private byte shifted;
        private ulong endNanosecond;

        public UartTransmitter(Timeline timeline, Pins pins, Action changed, Action<byte> tellHost, Action<uint, ulong> loopBack)
        {
            (nanoseconds, this.pins, this.changed, this.tellHost, this.loopBack) = (timeline.Nanoseconds, pins, changed, tellHost, loopBack);
            nextEvent = timeline.NewAlarm(() =>
            {
                CatchUp();
                Schedule();
            });
        }

        public uint Interrupts { get; set; }

        public bool IsEmpty => fifo.Count == 0;

        public bool IsFull => fifo.Count >= depth;

        public int Room => Math.Max(0, depth - fifo.Count);

        public bool IsBusy => shiftedFrame != null || !IsEmpty;

        public bool IsSending
        {
            get
            {
                CatchUp();
                return shiftedFrame != null;
            }
        }

        /// <summary>The TX line, which is high when idle.</summary>
        public bool Level => shiftedFrame?.LevelOf(shifted, BitOf(shiftedFrame)) ?? !breaks;

        /// <summary>When the line may next change; null if it is idle.</summary>
        public ulong? NextBitNanosecond => endNanosecond - shiftedFrame?.Nanoseconds + shiftedFrame?.StartOf(BitOf(shiftedFrame) + 1);

        /// <summary>The transmitter keeps the time of the pins, since they must see each of its bits.</summary>
        private ulong Now => nanoseconds.At(pins.Now);

        public void Reset()
        {
            fifo.Clear();
            untold.Clear();
            (shiftedFrame, Interrupts) = (null, 0);
        }

        /// <summary>Takes new settings. A character that is already being sent keeps the old ones.</summary>
        public void Configure(UartFrame frame, bool hasFifo, int triggerLevel, bool mayStart, bool breaks, bool loopsBack)
        {
            (this.frame, depth, this.triggerLevel) = (frame, hasFifo ? UartFrame.FifoDepth : 1, triggerLevel);
            (runs, this.breaks, this.loopsBack) = (mayStart && !breaks, breaks, loopsBack);
            Proceed();
        }

        /// <summary>While a DMA channel waits for room, the transmitter wakes at the end of every character.</summary>
        public void Pace(bool isAwaited)
        {
            pacesDma = isAwaited;
            Schedule();
        }

        /// <summary>A byte written to a full FIFO is lost.</summary>
        public void Add(byte value)
        {
            if (IsFull)
            {
                return;
            }
            fifo.Enqueue(value);
            untold.Enqueue(value);
            Proceed();
            if (fifo.Count > triggerLevel && Interrupts != 0)
            {
                Interrupts = 0;
                changed();
            }
        }

        public void CatchUp()
        {
            pins.CatchUp();
            while (shiftedFrame != null && Now >= endNanosecond)
            {
                shiftedFrame = null;
                if (loopsBack)
                {
                    loopBack(shifted, endNanosecond);
                }
                StartNext(endNanosecond);
            }
        }

        private int BitOf(UartFrame sent) => sent.BitAt(Now + sent.Nanoseconds - endNanosecond);

        private void Proceed()
        {
            while (runs && untold.TryDequeue(out byte value))
            {
                tellHost(frame.DataOf(value));
            }
            if (shiftedFrame == null)
            {
                StartNext(Now);
            }
            Schedule();
        }

        private void StartNext(ulong startNanosecond)
        {
            if (!runs || !fifo.TryDequeue(out byte value))
            {
                return;
            }
            (shiftedFrame, shifted, endNanosecond) = (frame, frame.DataOf(value), startNanosecond + frame.Nanoseconds);

            // The interrupt is raised at the moment when the FIFO falls to its trigger level, not while it stays below.
            Interrupts = fifo.Count == triggerLevel ? Interrupt : Interrupts;
            if (fifo.Count == triggerLevel || pacesDma)
            {
                changed();
            }
        }

        /// <summary>Sets the alarm for the next moment at which an interrupt or a DMA request could be raised.</summary>
        private void Schedule()
        {
            if (shiftedFrame != null && (loopsBack || pacesDma))
            {
                nextEvent.Set(nanoseconds, endNanosecond);
            }
            else if (runs && fifo.Count > triggerLevel)
            {
                nextEvent.Set(nanoseconds, endNanosecond + (ulong)(fifo.Count - triggerLevel - 1) * frame.Nanoseconds);
            }
            else if (nextEvent.IsSet)
            {
                nextEvent.Cancel();
            }
        }
    }
}
