using System;
using System.Collections.Generic;
using System.Linq;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// The DMA (datasheet 2.5): twelve channels that share a reader and a writer, with a FIFO between those.
    /// This part starts, paces and ends the channels. <see cref="DmaControl"/> has the registers.
    /// </summary>
    internal sealed unsafe partial class Dma
    {
        public const int ChannelCount = 12;

        // No document gives these two. docs/accuracy.md lists them as assumptions.
        private const uint StartCycles = 2;
        private const int MostInFlight = 4;

        // CH0_DBG_CTDREQ has six bits.
        private const uint MostPulses = 63;

        private readonly Bus bus;
        private readonly Timeline timeline;
        private readonly DataRequests requests;
        private readonly Queue<(DmaChannel Channel, uint Data)> fifo = new();
        private int lastHighChannel, lastLowChannel;

        public Dma(Bus bus, Timeline timeline, DataRequests requests)
        {
            (this.bus, this.timeline, this.requests) = (bus, timeline, requests);
            (Reader, Writer) = (new ReadMaster(this), new WriteMaster(this));
            Timers = Enumerable.Range(DmaChannel.FirstTimerRequest, 4).Select(line => new PacingTimer(timeline, () => Pulse(line))).ToArray();
            requests.Rose += () => WakeReader();
            requests.Pulsed += Pulse;
            Reset();
        }

        /// <summary>Raised with a channel's number when it raises its interrupt flag.</summary>
        public event Action<int>? Interrupting;

        public ReadMaster Reader { get; }

        public WriteMaster Writer { get; }

        public DmaChannel[] Channels { get; } = new DmaChannel[ChannelCount];

        public PacingTimer[] Timers { get; }

        public Sniffer Sniffer { get; } = new();

        public bool IsIdle => Reader.IsIdle && Writer.IsIdle;

        /// <summary>True if a request line could start a transfer.</summary>
        public bool HasBusyChannel { get; private set; }

        private ulong Now => bus.Counters->Cycles;

        public void Reset()
        {
            for (int number = 0; number < ChannelCount; number++)
            {
                Channels[number] = new DmaChannel(number);
            }
            (lastHighChannel, lastLowChannel) = (ChannelCount, ChannelCount - 1);
            fifo.Clear();
            Reader.Stop();
            Writer.Stop();
            Reconsider();
        }

        /// <summary>A channel that is disabled or already busy ignores a trigger, and one with a count of zero has nothing to do.</summary>
        public void Trigger(DmaChannel channel)
        {
            if (channel.IsEnabled && !channel.IsBusy && channel.Reload != 0)
            {
                (channel.Unread, channel.Unwritten, channel.Pulses, channel.IsBusy) = (channel.Reload, channel.Reload, 0, true);
                Reconsider();
            }
        }

        /// <summary>Zero was written to a trigger register, which ends a chain of control blocks (datasheet 2.5.2.3).</summary>
        public void TriggerWithNull(DmaChannel channel)
        {
            if (channel.IsQuiet)
            {
                Interrupting?.Invoke(channel.Number);
            }
        }

        public void Abort(DmaChannel channel)
        {
            (channel.Unread, channel.Unwritten) = (0, 0);
            channel.IsBusy = channel.IsHalting = channel.InFlight > 0;
            Reconsider();
        }

        /// <summary>How many more transfers the channel's request line allows now.</summary>
        public uint Credits(DmaChannel channel)
        {
            uint ready = channel.Request < DataRequests.Count ? requests.TransfersReady(channel.Request) : 0;
            return Math.Min(MostPulses, channel.Pulses + ready - Math.Min(ready, channel.InFlight));
        }

        /// <summary>Call it when a channel's settings or state have changed.</summary>
        public void Reconsider()
        {
            ulong awaited = 0;
            foreach (DmaChannel channel in Channels)
            {
                awaited |= channel.IsBusy && channel.IsEnabled ? 1ul << channel.Request : 0;
            }
            HasBusyChannel = awaited != 0;
            requests.Awaited = awaited;
            for (int index = 0; index < Timers.Length; index++)
            {
                Timers[index].Runs = requests.IsAwaited(DmaChannel.FirstTimerRequest + index);
            }
            WakeReader();
        }

        private void WakeReader(uint afterCycles = StartCycles)
        {
            if (HasBusyChannel && Reader.IsIdle && Channels.Any(IsReady))
            {
                Reader.Wake(Now + afterCycles);
                timeline.Stir();
            }
        }

        private void Pulse(int line)
        {
            if (!requests.IsAwaited(line))
            {
                return;
            }
            foreach (DmaChannel channel in Channels)
            {
                channel.Pulses = Math.Min(MostPulses, channel.Pulses + (channel.IsBusy && channel.Request == line ? 1u : 0));
            }
            WakeReader();
        }

        /// <summary>In each round, every channel of high priority has a turn, and then one of the others.</summary>
        private DmaChannel? Choose()
        {
            for (int pass = 0; pass < 2; pass++)
            {
                while (++lastHighChannel < ChannelCount)
                {
                    if (Channels[lastHighChannel] is { HasHighPriority: true } high && IsReady(high))
                    {
                        return high;
                    }
                }
                lastHighChannel = -1;
                for (int step = 1; step <= ChannelCount; step++)
                {
                    if (Channels[(lastLowChannel + step) % ChannelCount] is { HasHighPriority: false } low && IsReady(low))
                    {
                        lastLowChannel = low.Number;
                        return low;
                    }
                }
            }
            return null;
        }

        private bool IsReady(DmaChannel channel) =>
            channel.Unread > 0 && channel.IsEnabled && (channel.Request == DmaChannel.PermanentRequest || Credits(channel) > 0);

        /// <summary>One of a channel's transfers has been written, or has failed.</summary>
        private void Retire(DmaChannel channel)
        {
            channel.InFlight--;
            if (channel.IsHalting ? channel.InFlight > 0 : --channel.Unwritten > 0)
            {
                return;
            }

            // Erratum RP2040-E13: an abort that finds transfers in flight raises the interrupt too.
            bool completed = !channel.IsHalting, failed = channel.IsHalting && (channel.HadReadError || channel.HadWriteError);
            channel.IsBusy = channel.IsHalting = false;
            if (failed || !channel.IsQuiet)
            {
                Interrupting?.Invoke(channel.Number);
            }
            if (completed && channel.ChainsTo != channel.Number && channel.ChainsTo < ChannelCount)
            {
                Trigger(Channels[channel.ChainsTo]);
            }
            Reconsider();
        }
    }
}
