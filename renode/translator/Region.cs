using System;
using System.Collections.Generic;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>Instructions that run straight through; only the last may branch.</summary>
    internal sealed class BasicBlock
    {
        public List<(uint Address, Instruction Instruction)> Instructions { get; } = new();

        public uint Start => Instructions[0].Address;
    }

    /// <summary>
    /// The hot code around one address, as basic blocks. It follows calls into the functions
    /// called, because cryptographic C spends much of its time in tiny helpers.
    /// </summary>
    internal sealed unsafe class Region
    {
        // Larger methods cost the JIT compiler more than they gain.
        private const int MostInstructions = 200;

        // Bounds how many instructions the interpreter must run to finish a block, after a handover or before an alarm.
        private const int MostInBlock = 40;

        private readonly Dictionary<uint, Instruction> found = new();
        private readonly SortedSet<uint> heads = new();

        public Region(uint entry, MemoryMap map, Func<uint, bool> isHot, Func<uint, bool> isTranslated, Func<uint, bool> startsBlock)
        {
            var queue = new PriorityQueue<uint, int>(); // by call depth, so that callees get what room is left
            queue.Enqueue(entry, 0);
            while (queue.TryDequeue(out uint head, out int depth))
            {
                heads.Add(head);
                for (uint address = head; !found.ContainsKey(address); address += found[address].Bytes)
                {
                    bool wanted = address == entry
                        || found.Count < MostInstructions && isHot(address) && (depth > 0 || !isTranslated(address));
                    if (!wanted || !TryDecode(map, address, out Instruction instruction))
                    {
                        break;
                    }
                    found[address] = instruction;
                    if (Branches(instruction))
                    {
                        Follow(address, instruction, depth, queue);
                        break;
                    }
                }
            }
            SplitIntoBlocks(startsBlock);
        }

        public List<BasicBlock> Blocks { get; } = new();

        /// <summary>Where the region's calls return to: the likely targets of its indirect jumps.</summary>
        public List<uint> ReturnAddresses { get; } = new();

        private static bool Branches(Instruction instruction) => instruction.Definition.Flow != Flow.Next;

        private static bool TryDecode(MemoryMap map, uint address, out Instruction instruction)
        {
            uint first = *(ushort*)map.Locate(address);
            instruction = !Decoder.IsWide(first) ? Decoder.Decode(first)
                : MemoryMap.IsMemory(address + 2) ? Decoder.Decode(first, *(ushort*)map.Locate(address + 2))
                : default;
            return instruction.Definition.Translation != Translation.Interpreted;
        }

        private void Follow(uint address, Instruction instruction, int depth, PriorityQueue<uint, int> queue)
        {
            Flow flow = instruction.Definition.Flow;
            bool calls = flow is Flow.Call or Flow.IndirectCall;
            if (flow is Flow.Branch or Flow.ConditionalBranch or Flow.Call)
            {
                queue.Enqueue(instruction.Target(address), calls ? depth + 1 : depth);
            }
            if (calls || flow == Flow.ConditionalBranch)
            {
                queue.Enqueue(address + instruction.Bytes, depth);
            }
            if (calls)
            {
                ReturnAddresses.Add(address + instruction.Bytes);
            }
        }

        private void SplitIntoBlocks(Func<uint, bool> startsBlock)
        {
            heads.IntersectWith(found.Keys);
            var waiting = new Queue<uint>(heads);
            while (waiting.TryDequeue(out uint address))
            {
                var block = new BasicBlock();
                Blocks.Add(block);
                while (true)
                {
                    Instruction instruction = found[address];
                    block.Instructions.Add((address, instruction));
                    address += instruction.Bytes;
                    if (Branches(instruction) || !found.ContainsKey(address) || heads.Contains(address))
                    {
                        break;
                    }
                    if (block.Instructions.Count == MostInBlock || startsBlock(address))
                    {
                        heads.Add(address);
                        waiting.Enqueue(address);
                        break;
                    }
                }
            }
            Blocks.Sort((a, b) => a.Start.CompareTo(b.Start));
        }
    }
}
