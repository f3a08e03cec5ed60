using System;
using System.Collections.Generic;
using System.Numerics;
using static Antmicro.Renode.Peripherals.RP2040.Instruction;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// One bit pattern of an instruction, written as in chapter A6 of the ARMv6-M manual. In a pattern,
    /// 0 and 1 are fixed bits; d, n and m are the bits of Rd, Rn and Rm; x is of a register that is
    /// both Rd and Rn; and i is of the immediate.
    /// </summary>
    internal sealed class Encoding
    {
        private readonly uint fixedMask, fixedBits, rdMask, rnMask, rmMask, immMask;
        private readonly int impliedRd, impliedRn;
        private readonly Func<int, int>? toImmediate;
        private readonly Func<Instruction, bool>? isValid;

        /// <param name="pattern">16 or 32 letters and digits, from the highest bit down. Spaces are ignored.</param>
        /// <param name="rd">Rd, if the pattern implies it.</param>
        /// <param name="rn">Rn, likewise.</param>
        /// <param name="imm">Turns the bits marked i into the immediate.</param>
        /// <param name="only">Leaves out operands that belong to another instruction, or that are UNPREDICTABLE.</param>
        public Encoding(string pattern, int rd = NoRegister, int rn = NoRegister, Func<int, int>? imm = null, Func<Instruction, bool>? only = null)
        {
            string bits = pattern.Replace(" ", "");
            Bytes = (uint)bits.Length / 8;
            (fixedMask, fixedBits) = (Mask(bits, "01"), Mask(bits, "1"));
            (rdMask, rnMask, rmMask, immMask) = (Mask(bits, "dx"), Mask(bits, "nx"), Mask(bits, "m"), Mask(bits, "i"));
            (impliedRd, impliedRn, toImmediate, isValid) = (rd, rn, imm, only);
        }

        public uint Bytes { get; }

        /// <summary>Every 16-bit code that has the pattern's fixed bits.</summary>
        public IEnumerable<uint> NarrowCodes()
        {
            uint free = ~fixedMask & 0xFFFF, operands = 0;
            do
            {
                yield return fixedBits | operands;
                operands = (operands - free) & free;
            }
            while (operands != 0);
        }

        public bool TryDecode(Op op, uint code, out Instruction instruction)
        {
            if ((code & fixedMask) != fixedBits)
            {
                instruction = default;
                return false;
            }
            int imm = Gather(code, immMask, absent: 0);
            (int rd, int rn, int rm) = (Gather(code, rdMask, impliedRd), Gather(code, rnMask, impliedRn), Gather(code, rmMask, NoRegister));
            instruction = new Instruction(op, rd, rn, rm, toImmediate?.Invoke(imm) ?? imm);
            return isValid?.Invoke(instruction) ?? true;
        }

        private static uint Mask(string bits, string letters)
        {
            uint mask = 0;
            foreach (char letter in bits)
            {
                mask = mask << 1 | (letters.Contains(letter) ? 1u : 0);
            }
            return mask;
        }

        /// <summary>Extracts the bits under a mask and packs them together, one run of adjacent bits at a time.</summary>
        private static int Gather(uint code, uint mask, int absent)
        {
            uint value = mask == 0 ? (uint)absent : 0;
            for (int taken = 0; mask != 0;)
            {
                uint run = mask & ~(mask + (mask & 0 - mask));
                value |= (code & run) >> BitOperations.TrailingZeroCount(run) << taken;
                taken += BitOperations.PopCount(run);
                mask &= ~run;
            }
            return (int)value;
        }
    }
}
