using System;
using System.Collections.Generic;
using System.Linq;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>Blames each miss in the flash cache on the symbol whose line took the missing word's place.</summary>
    internal sealed unsafe class Evictions
    {
        private const int Nobody = -1;

        private readonly FlashCache cache;
        private readonly CodeMap map;

        /// <summary>The line that last went into each way of each set. A flush may have dropped it since.</summary>
        private readonly uint[] lines = new uint[2 * FlashCache.Sets];

        /// <summary>For each word of flash, 1 + the symbol that evicted it.</summary>
        private readonly int[] evictors = new int[MemoryMap.FlashBytes / 4];

        private readonly Dictionary<(int Missing, int Evictor), Total> totals = new();
        private readonly ushort[] heldBefore = new ushort[2];
        private bool blamesAny;

        public Evictions(FlashCache cache, CodeMap map) => (this.cache, this.map) = (cache, map);

        public void BeforeRead(uint address)
        {
            uint slot = 2 * FlashCache.SetOf(address);
            (heldBefore[0], heldBefore[1]) = (Held(slot), Held(slot + 1));
        }

        /// <summary>Records a miss. One outside the profiled calls is given 0 cycles, but still counts as evicting a line.</summary>
        public void AfterMiss(uint address, ulong cycles)
        {
            uint word = FlashCache.WordOf(address);
            int symbol = map.At(address).Symbol;
            ref int evictor = ref evictors[word % evictors.Length];
            if (cycles != 0)
            {
                var key = (symbol, evictor == 0 ? Nobody : evictor - 1);
                Total total = totals.GetValueOrDefault(key) ?? (totals[key] = new Total());
                (total.Misses, total.Cycles) = (total.Misses + 1, total.Cycles + cycles);
            }
            evictor = 0;

            int way = cache.Resident[word] - 1;
            uint slot = 2 * FlashCache.SetOf(address) + (uint)way;
            if (way >= 0 && lines[slot] != word / 2)
            {
                for (int half = 0; half < 2; half++)
                {
                    if ((heldBefore[way] >> 8 * half & 0xFF) == 1 + way)
                    {
                        evictors[(2 * lines[slot] + half) % evictors.Length] = 1 + symbol;
                        blamesAny = true;
                    }
                }
                lines[slot] = word / 2;
            }
        }

        /// <summary>Forgets who evicted what if the cache is empty: a call that starts so would have missed those words anyway.</summary>
        public void ForgetIfFlushed()
        {
            if (blamesAny && Enumerable.Range(0, lines.Length).All(slot => Held((uint)slot) == 0))
            {
                Array.Clear(evictors);
                blamesAny = false;
            }
        }

        public string Take()
        {
            string rows = Json.Rows(totals.Select(item => new object[] { item.Key.Missing, item.Key.Evictor, item.Value.Misses, item.Value.Cycles }));
            totals.Clear();
            return rows;
        }

        /// <summary>The two bytes of <see cref="FlashCache.Resident"/> for a slot's line.</summary>
        private ushort Held(uint slot) => ((ushort*)cache.Resident)[lines[slot]];

        private sealed class Total
        {
            public ulong Misses, Cycles;
        }
    }
}
