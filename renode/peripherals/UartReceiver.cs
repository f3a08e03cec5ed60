using System;
using System.Collections.Concurrent;
using System.Collections.Generic;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// A UART's receive FIFO. The host's bytes take no time, and wait for room instead of overrunning.
    /// Bytes that come by loopback or over a wire take the time of a character, and can overrun.
    /// </summary>
    internal sealed class UartReceiver
    {
        public const uint ErrorInterrupts = 0xF << 7;

        private const uint LevelInterrupt = 1 << 4, TimeoutInterrupt = 1 << 6, OverrunInterrupt = 1 << 10;
        private const uint OverrunInData = 1 << 11;
        private const uint TimeoutBits = 32;

        private readonly TickCounter nanoseconds;
        private readonly Alarm timeout;
        private readonly Action interruptsChanged;
        private readonly ConcurrentQueue<byte> offered = new();
        private readonly Queue<uint> fifo = new();
        private UartFrame frame = UartFrame.None;
        private SimulationStopped? hostRefusal;
        private int depth = 1, triggerLevel = 1;
        private volatile bool hearsHost;
        private bool lostLast;

        public UartReceiver(Timeline timeline, Action interruptsChanged)
        {
            (nanoseconds, this.interruptsChanged) = (timeline.Nanoseconds, interruptsChanged);
            timeout = timeline.NewAlarm(() => Raise(IsEmpty ? 0 : TimeoutInterrupt));
        }

        /// <summary>Raised when <see cref="NanosecondsToTake"/> may have changed.</summary>
        public event Action? RoomChanged;

        /// <summary>Raised before a reset empties the FIFO.</summary>
        public event Action? Resetting;

        /// <summary>The time of a character from the host, or 0 if one could not be taken now.</summary>
        public ulong NanosecondsToTake => hearsHost && !IsFull ? frame.Nanoseconds : 0;

        public uint Interrupts { get; set; }

        public bool HasOverrun { get; set; }

        /// <summary>The error flags of the character last read, as UARTRSR has them.</summary>
        public uint LastErrors { get; set; }

        public int Level => fifo.Count;

        public bool IsEmpty => fifo.Count == 0;

        public bool IsFull => fifo.Count >= depth;

        public bool IsAtLevel => fifo.Count >= triggerLevel;

        public void Reset()
        {
            Resetting?.Invoke();
            offered.Clear();
            fifo.Clear();
            timeout.Cancel();
            (Interrupts, LastErrors, HasOverrun, lostLast) = (0, 0, false, false);
        }

        public void Configure(UartFrame frame, bool hasFifo, int triggerLevel, bool hearsHost, SimulationStopped? hostRefusal)
        {
            (this.frame, depth, this.triggerLevel, this.hearsHost, this.hostRefusal) = (frame, hasFifo ? UartFrame.FifoDepth : 1, triggerLevel, hearsHost, hostRefusal);
            RoomChanged?.Invoke();
        }

        /// <summary>Queues a byte from the host. It is called on the host's thread.</summary>
        public void Offer(byte value)
        {
            if (hearsHost)
            {
                offered.Enqueue(value);
            }
        }

        /// <summary>Moves the host's bytes into the FIFO. Since they take no time, neither does the timeout after them.</summary>
        public void Admit()
        {
            if (offered.IsEmpty || IsFull)
            {
                return;
            }
            while (!IsFull && offered.TryDequeue(out byte value))
            {
                fifo.Enqueue(hostRefusal == null ? frame.DataOf(value) : throw hostRefusal);
            }
            Raise(IsAtLevel ? LevelInterrupt : TimeoutInterrupt);
        }

        /// <summary>Takes a character with its error flags.</summary>
        public void Arrive(uint value, ulong arrivalNanosecond)
        {
            if (IsFull)
            {
                HasOverrun = lostLast = true;
                Raise(OverrunInterrupt);
            }
            else
            {
                fifo.Enqueue(value | (lostLast ? OverrunInData : 0));
                lostLast = false;
                Raise((IsAtLevel ? LevelInterrupt : 0) | value >> 1 & ErrorInterrupts);
            }
            timeout.Set(nanoseconds, arrivalNanosecond + TimeoutBits * frame.Nanoseconds / frame.Bits);
        }

        public uint Take()
        {
            fifo.TryDequeue(out uint entry);
            LastErrors = entry >> 8 & 7;
            Admit();
            Interrupts &= ~((IsAtLevel ? 0 : LevelInterrupt) | (IsEmpty ? TimeoutInterrupt : 0));
            Raise(IsEmpty || IsAtLevel || timeout.IsSet ? 0 : TimeoutInterrupt);
            RoomChanged?.Invoke();
            return entry;
        }

        private void Raise(uint interrupts)
        {
            Interrupts |= interrupts;
            interruptsChanged();
        }
    }
}
