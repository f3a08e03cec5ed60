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
        private readonly Alarm nextEvent;
        private readonly Action interruptsChanged;
        private readonly Action<byte> tellHost;
        private readonly Action<byte, ulong> loopBack;
        private readonly Queue<byte> fifo = new();

        /// <summary>The bytes at the end of the FIFO that have not yet been passed to the host.</summary>
        private readonly Queue<byte> untold = new();

        private UartFrame frame = UartFrame.None;
        private int depth = 1, triggerLevel;
        private bool runs, breaks, loopsBack;

        // The character in the shift register. Its frame is null when there is none.
        private UartFrame? shiftedFrame;
        private byte shifted;
        private ulong endNanosecond;

        public UartTransmitter(Timeline timeline, Action interruptsChanged, Action<byte> tellHost, Action<byte, ulong> loopBack)
        {
            (nanoseconds, this.interruptsChanged, this.tellHost, this.loopBack) = (timeline.Nanoseconds, interruptsChanged, tellHost, loopBack);
            nextEvent = timeline.NewAlarm(() =>
            {
                CatchUp();
                Schedule();
            });
        }

        public uint Interrupts { get; set; }

        public bool IsEmpty => fifo.Count == 0;

        public bool IsFull => fifo.Count >= depth;

        public bool IsBusy => shiftedFrame != null || !IsEmpty;

        public bool IsSending
        {
            get
            {
                CatchUp();
                return shiftedFrame != null;
            }
        }

        public bool Level => shiftedFrame != null ? shiftedFrame.LevelOf(shifted, nanoseconds.Now + shiftedFrame.Nanoseconds - endNanosecond) : !breaks;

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
                interruptsChanged();
            }
        }

        public void CatchUp()
        {
            while (shiftedFrame != null && nanoseconds.Now >= endNanosecond)
            {
                shiftedFrame = null;
                if (loopsBack)
                {
                    loopBack(shifted, endNanosecond);
                }
                StartNext(endNanosecond);
            }
        }

        private void Proceed()
        {
            while (runs && untold.TryDequeue(out byte value))
            {
                tellHost(frame.DataOf(value));
            }
            if (shiftedFrame == null)
            {
                StartNext(nanoseconds.Now);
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
            if (fifo.Count == triggerLevel)
            {
                Interrupts = Interrupt;
                interruptsChanged();
            }
        }

        /// <summary>Sets the alarm for the next moment at which an interrupt could be raised.</summary>
        private void Schedule()
        {
            if (shiftedFrame != null && loopsBack)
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
