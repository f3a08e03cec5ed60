using System;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// A block that works by itself, and keeps its state lazily. Whenever a register, a clock or the DMA's interest in it
    /// changes, it catches up under the old settings and then works out its next event under the new.
    /// </summary>
    public abstract class WorkingBlock : RegisterBlock
    {
        protected WorkingBlock(string title, Cpu cpu, Clocks clocks) : base(title)
        {
            (Lines, Requests) = (cpu.Chip.Interrupts, cpu.Chip.Requests);
            Requests.AwaitedChanged += Reconsider;
            clocks.Changing += CatchUp;
            clocks.Changed += () =>
            {
                if (GatedClock != null && IsWorking)
                {
                    throw GatedClock;
                }
                FollowClocks();
                Reconsider();
            };
            clocks.Gates.WorksInSleep(title, () =>
            {
                CatchUp();
                return IsWorking;
            });
        }

        private protected InterruptLines Lines { get; }

        private protected DataRequests Requests { get; }

        /// <summary>True if stopping the block's clock would change what it does.</summary>
        private protected abstract bool IsWorking { get; }

        public sealed override void Reset()
        {
            CatchUp();
            base.Reset();
            ResetState();
            AfterWrite();
        }

        /// <summary>Resets what is not kept in the registers. Those have been reset already.</summary>
        private protected abstract void ResetState();

        private protected virtual void FollowClocks()
        {
        }

        /// <summary>Offers a FIFO to the DMA. The function gives the transfers that it could serve.</summary>
        private protected void ConnectRequest(int line, Func<uint> transfers) => Requests.Connect(line, () =>
        {
            CatchUp();
            return transfers();
        });

        private protected void Reconsider()
        {
            CatchUp();
            AfterWrite();
        }
    }
}
