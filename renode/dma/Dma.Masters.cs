using System;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>The DMA's two bus masters. Each makes one access in every cycle that its port allows (datasheet 2.5).</summary>
    internal sealed partial class Dma
    {
        internal abstract class Master : BusMaster
        {
            /// <summary>The channel whose access is under way.</summary>
            private DmaChannel? channel;

            private bool hasPaid;

            protected Master(int number, Dma dma) : base(number) => Dma = dma;

            protected Dma Dma { get; }

            protected abstract Access Access { get; }

            public void Wake(ulong cycle) => Next(cycle);

            public void Stop()
            {
                (channel, hasPaid) = (null, false);
                Rest();
                Dma.bus.Crossbar.Interrupt();
            }

            /// <summary>Takes up an access, or is granted its port, or ends it.</summary>
            public override void Step()
            {
                if (channel != null && !hasPaid)
                {
                    hasPaid = true;
                    Next(Dma.Now + 1 + Dma.bus.Pay(this, Address(channel), Access, endsInCycles: 1));
                    return;
                }
                if (channel is DmaChannel ending)
                {
                    (channel, hasPaid) = (null, false);
                    End(ending);
                }
                if ((channel = TakeUp()) == null)
                {
                    Stop();
                    return;
                }
                Next(Dma.Now, MemoryMap.PortOf(Address(channel)));
            }

            /// <summary>The channel to serve next, if there is one.</summary>
            protected abstract DmaChannel? TakeUp();

            protected abstract uint Address(DmaChannel channel);

            /// <summary>Moves the data, at the end of the access.</summary>
            protected abstract void End(DmaChannel channel);

            /// <summary>The channel's address, if the DMA can use it. SIO and the cores' own registers are out of its reach.</summary>
            protected uint Checked(DmaChannel channel)
            {
                uint address = Address(channel);
                return address % channel.Bytes != 0 ? throw SimulationStopped.Unmodelled($"DMA channel {channel.Number}'s unaligned access at 0x{address:x8}")
                    : MemoryMap.PortOf(address) == Port.None ? throw new Fault("a bus error", address)
                    : address;
            }
        }

        internal sealed class ReadMaster : Master
        {
            public ReadMaster(Dma dma) : base(2, dma)
            {
            }

            protected override Access Access => Access.Read;

            protected override uint Address(DmaChannel channel) => channel.ReadAddress;

            protected override DmaChannel? TakeUp()
            {
                if (Dma.fifo.Count >= MostInFlight || Dma.Choose() is not DmaChannel channel)
                {
                    return null;
                }
                (channel.Unread, channel.InFlight, channel.Pulses) = (channel.Unread - 1, channel.InFlight + 1, Math.Max(channel.Pulses, 1) - 1);
                return channel;
            }

            protected override void End(DmaChannel channel)
            {
                uint data;
                try
                {
                    data = channel.Transform(Dma.bus.Load(Checked(channel), channel.Bytes));
                }
                catch (Fault)
                {
                    (channel.HadReadError, channel.IsHalting, channel.Unread) = (true, true, 0);
                    Dma.Retire(channel);
                    return;
                }
                if (channel.IsSniffed && Dma.Sniffer.Channel == channel.Number)
                {
                    Dma.Sniffer.Observe(data, channel.Bytes);
                }
                channel.AdvanceRead();
                Dma.fifo.Enqueue((channel, data));
                if (Dma.Writer.IsIdle)
                {
                    Dma.Writer.Wake(Dma.Now);
                }
            }
        }

        internal sealed class WriteMaster : Master
        {
            public WriteMaster(Dma dma) : base(3, dma)
            {
            }

            protected override Access Access => Access.Write;

            protected override uint Address(DmaChannel channel) => channel.WriteAddress;

            protected override DmaChannel? TakeUp() => Dma.fifo.TryPeek(out var transfer) ? transfer.Channel : null;

            protected override void End(DmaChannel channel)
            {
                uint data = Dma.fifo.Dequeue().Data;
                try
                {
                    // The address moves on first, because a channel may write to its own registers.
                    uint address = Checked(channel);
                    channel.AdvanceWrite();
                    Dma.bus.Store(address, channel.Bytes, data);
                }
                catch (Fault)
                {
                    (channel.HadWriteError, channel.IsHalting, channel.Unread) = (true, true, 0);
                }
                Dma.Retire(channel);
                Dma.WakeReader(afterCycles: 0); // it may have been waiting for room in the FIFO
            }
        }
    }
}
