using System;
using System.Collections.Generic;
using System.IO;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>What to inspect, from the file that pqpico/inspection/brief.py writes: a word and some numbers on each line.</summary>
    internal sealed class Brief
    {
        public Brief(string path)
        {
            foreach (string line in File.ReadLines(path))
            {
                string[] words = line.Split(' ');
                uint[] n = Array.ConvertAll(words[1..], uint.Parse);
                switch (words[0])
                {
                    case "symbol": Map.Add(n[0], n[1]); break;
                    case "root": Roots.Add(n[0]); break;
                    case "each_call": ReportsEachCall = true; break;
                    case "mark": Marks.Add(new Mark(n[0], n[1] != 0, n[2] != 0, (Reach)n[3], n[4], n[5], n[6], n[7], n[8])); break;
                    default: throw new FormatException($"{path} has the unknown line {line}");
                }
            }
        }

        public CodeMap Map { get; } = new();

        /// <summary>The functions whose calls are inspected.</summary>
        public HashSet<uint> Roots { get; } = new();

        /// <summary>True gives a report after each call. False gives one report of all the calls, when the program ends.</summary>
        public bool ReportsEachCall { get; }

        public List<Mark> Marks { get; } = new();
    }

    /// <summary>How a mark's register leads to its data.</summary>
    internal enum Reach
    {
        Itself,
        Pointer,
        PointerToPointer,
    }

    /// <summary>
    /// Makes data secret or public, on arrival at an address or on the return from there. The data starts
    /// at Offset from a pointer. That pointer is either Register + Displacement, or the word stored there.
    /// The length in bytes is LengthRegister + Length. <see cref="Instruction.NoRegister"/> counts as zero.
    /// </summary>
    internal sealed record Mark(
        uint Address, bool OnReturn, bool Secret, Reach Reach, uint Register, uint Displacement, uint Offset, uint LengthRegister, uint Length);
}
