using System;
using System.Linq;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>Finds the row of <see cref="InstructionSet"/> that a code matches. A code that matches none is undefined.</summary>
    internal static class Decoder
    {
        private static readonly (Op Op, Encoding Encoding)[] Wide = EncodingsOf(bytes: 4);
        private static readonly Instruction[] Narrow = DecodeEveryNarrowCode();

        /// <summary>Whether this is the first half of a 32-bit instruction (manual A5.1).</summary>
        public static bool IsWide(uint first) => first >= 0xE800;

        public static Instruction Decode(uint halfword) => Narrow[halfword];

        public static Instruction Decode(uint first, uint second)
        {
            foreach ((Op op, Encoding encoding) in Wide)
            {
                if (encoding.TryDecode(op, first << 16 | second, out Instruction instruction))
                {
                    return instruction;
                }
            }
            return default;
        }

        private static (Op, Encoding)[] EncodingsOf(uint bytes) => (
            from op in Enum.GetValues<Op>()
            from encoding in InstructionSet.Rows[(int)op].Encodings
            where encoding.Bytes == bytes
            select (op, encoding)).ToArray();

        private static Instruction[] DecodeEveryNarrowCode()
        {
            var table = new Instruction[0x10000];
            foreach ((Op op, Encoding encoding) in EncodingsOf(bytes: 2))
            {
                foreach (uint code in encoding.NarrowCodes())
                {
                    if (encoding.TryDecode(op, code, out Instruction instruction))
                    {
                        table[code] = table[code].Op == Op.Undefined
                            ? instruction
                            : throw new InvalidOperationException($"0x{code:x4} encodes both {table[code].Op} and {op}");
                    }
                }
            }
            return table;
        }
    }
}
