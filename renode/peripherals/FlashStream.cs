using System;
using System.Collections.Generic;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// XIP streaming (datasheet 2.6.3.4): reads words of flash into a FIFO, whenever the flash chip is not serving a miss.
    /// This block is the FIFO's fast address for the DMA. The registers that start it are in <see cref="XipControl"/>.
    /// </summary>
    public sealed unsafe class FlashStream : RegisterBlock
    {
        private const int Depth = 2;

        private readonly Chip chip;
        private readonly Alarm arrival;
        private readonly Queue<uint> fifo = new();
        private uint wordsLeft;

        public FlashStream(Cpu cpu) : base("XIP_AUX")
        {
            chip = cpu.Chip;
            arrival = chip.Timeline.NewAlarm(Arrive);
            chip.Requests.Connect(DataRequests.XipStream, () => (uint)fifo.Count);
            Define(0, "STREAM_FIFO").Status(Take);
        }

        internal uint Address { get; set; }

        /// <summary>Setting it drops a read that is under way.</summary>
        internal uint WordsLeft
        {
            get => wordsLeft;
            set
            {
                wordsLeft = value;
                arrival.Cancel();
                Continue();
            }
        }

        internal bool IsEmpty => fifo.Count == 0;

        internal bool IsFull => fifo.Count == Depth;

        public override void Reset()
        {
            base.Reset();
            fifo.Clear();
            (Address, WordsLeft) = (0, 0);
        }

        internal uint Take()
        {
            fifo.TryDequeue(out uint word);
            Continue();
            return word;
        }

        private void Continue()
        {
            if (wordsLeft > 0 && !IsFull && !arrival.IsSet)
            {
                // An access that holds the XIP port for more than this cycle is a miss, which has the flash chip.
                ulong now = chip.Counters->Cycles, portFreeCycle = chip.Crossbar.FreeCycle(Port.Xip);
                arrival.Set(chip.Timeline.Cycles, chip.Bus.Cache.Stream(Address, portFreeCycle > now + 1 ? portFreeCycle : now));
            }
            chip.TakeTurnsFor(TurnTaking.StreamingFlash, arrival.IsSet);
        }

        private void Arrive()
        {
            fifo.Enqueue(*(uint*)chip.Bus.Map.Locate(MemoryMap.FlashBase + Address % MemoryMap.FlashBytes));
            (Address, wordsLeft) = (Address + 4, wordsLeft - 1);
            Continue();
            chip.Requests.Notify(DataRequests.XipStream);
        }
    }
}
