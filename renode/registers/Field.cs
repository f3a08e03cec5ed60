using System;
using System.Collections.Generic;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>What the model does about a field of a register.</summary>
    internal enum Treatment
    {
        /// <summary>It keeps its reset value, and a write that would change it stops the simulation.</summary>
        Refused,

        /// <summary>It keeps what is written, and has its effect.</summary>
        Obeyed,

        /// <summary>It keeps what is written, and for a stated reason has no effect that firmware can see.</summary>
        Inert,

        /// <summary>A write has its effect and is not kept, as with a write-only or write-to-clear field.</summary>
        Command,

        /// <summary>It is read-only.</summary>
        Status,
    }

    /// <summary>Some adjacent bits of a register, under the datasheet's name for them.</summary>
    internal sealed class Field
    {
        private readonly int lowestBit;

        private Field(string name, int lowestBit, int highestBit) =>
            (Name, this.lowestBit, Mask) = (name, lowestBit, uint.MaxValue << lowestBit & uint.MaxValue >> 31 - highestBit);

        public string Name { get; }

        public uint Mask { get; }

        public Treatment Treatment { get; set; }

        /// <summary>Why the field is inert, or else the feature that a refused value asks for.</summary>
        public string? Reason { get; set; }

        /// <summary>If only some values are modelled, a test that is true for those.</summary>
        public Func<uint, bool>? Allows { get; set; }

        /// <summary>
        /// Reads a layout such as "EN MODE:4-5 LOCK", lowest field first. A field with no position is
        /// the one bit above the field before it, and a field with no name has that of its register.
        /// </summary>
        public static IEnumerable<Field> Parse(string layout, string registerName)
        {
            int nextBit = 0;
            foreach (string entry in layout.Split(' ', StringSplitOptions.RemoveEmptyEntries))
            {
                string[] parts = entry.Split(':', '-');
                int[] bits = parts.Length == 1 ? new[] { nextBit } : Array.ConvertAll(parts[1..], int.Parse);
                yield return new Field(parts[0] == "" ? registerName : parts[0], bits[0], bits[^1]);
                nextBit = bits[^1] + 1;
            }
        }

        public uint In(uint word) => (word & Mask) >> lowestBit;
    }
}
