using System;
using System.Collections.Generic;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>What is known of one halfword of memory. Translated code adds to the first two fields.</summary>
    internal struct Site
    {
        public ulong Executions;

        /// <summary>Cycles beyond the usual cost and flash stalls: taken branches, peripherals, sleep. Accesses to SIO make it negative.</summary>
        public long ExtraCycles;

        public ulong StallCycles;
        public uint UsualCycles;
        public int Symbol;

        /// <summary>The context that the last call from here entered, kept so that the next call needs no search.</summary>
        public int LastContext;
    }

    /// <summary>The host's functions and tables, by number, and a <see cref="Site"/> for each address in use.</summary>
    internal sealed unsafe class CodeMap
    {
        private const int PageBits = 12;
        private const uint PageBytes = 1 << PageBits;

        /// <summary>A page that stands for every address with no memory at it.</summary>
        private const uint Nowhere = MemoryMap.RomBytes;

        // Symbol 0 is whatever has no name.
        private readonly List<(uint Start, uint End)> symbols = new() { (1, 0) };
        private readonly Site[]?[] pages = new Site[(MemoryMap.SramBase + MemoryMap.SramBytes) >> PageBits][];
        private readonly List<uint> usedPages = new();

        public delegate void Visitor(uint address, ref Site site);

        public void Add(uint start, uint end) => symbols.Add((start, end));

        public uint StartOf(int symbol) => symbols[symbol].Start;

        /// <summary>A site never moves, so translated code may hold its address.</summary>
        public ref Site At(uint address)
        {
            if (!MemoryMap.IsMemory(address))
            {
                address = MemoryMap.IsXip(address) ? MemoryMap.FlashBase + address % MemoryMap.FlashBytes : Nowhere;
            }
            return ref (pages[address >> PageBits] ?? NewPage(address & ~(PageBytes - 1)))[address % PageBytes / 2];
        }

        public void Visit(Visitor visit)
        {
            foreach (uint page in usedPages)
            {
                for (uint address = page; address < page + PageBytes; address += 2)
                {
                    visit(address, ref At(address));
                }
            }
        }

        private Site[] NewPage(uint start)
        {
            Site[] page = GC.AllocateArray<Site>((int)PageBytes / 2, pinned: true);
            for (int symbol = 1; symbol < symbols.Count; symbol++)
            {
                uint end = Math.Min(symbols[symbol].End, start + PageBytes);
                for (uint address = Math.Max(symbols[symbol].Start, start); address < end; address += 2)
                {
                    page[(address - start) / 2].Symbol = symbol;
                }
            }
            usedPages.Add(start);
            return pages[start >> PageBits] = page;
        }
    }
}
