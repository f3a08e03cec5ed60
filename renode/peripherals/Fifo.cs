using System.Collections.Generic;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>A queue of words with a fixed depth. One of depth zero is both empty and full.</summary>
    internal sealed class Fifo
    {
        private readonly Queue<uint> words = new();

        public Fifo(uint depth) => Depth = depth;

        public uint Depth { get; private set; }

        public uint Level => (uint)words.Count;

        public uint Room => Depth - Level;

        public bool IsEmpty => words.Count == 0;

        public bool IsFull => Level == Depth;

        public uint Next => words.Peek();

        /// <summary>False if it is full, and the word is lost.</summary>
        public bool TryAdd(uint word)
        {
            if (IsFull)
            {
                return false;
            }
            words.Enqueue(word);
            return true;
        }

        /// <summary>False if it is empty, and the word is then zero.</summary>
        public bool TryTake(out uint word) => words.TryDequeue(out word);

        public void Clear() => words.Clear();

        public void ClearAndResize(uint depth)
        {
            words.Clear();
            Depth = depth;
        }
    }
}
