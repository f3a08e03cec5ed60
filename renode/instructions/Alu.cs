using System.Buffers.Binary;
using System.Numerics;
using System.Runtime.CompilerServices;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>The arithmetic that takes more than one operator. Translated code inlines it.</summary>
    internal static class Alu
    {
        private const MethodImplOptions Inline = MethodImplOptions.AggressiveInlining;

        [MethodImpl(Inline)]
        public static uint Lsl(uint value, uint amount) => amount < 32 ? value << (int)amount : 0;

        [MethodImpl(Inline)]
        public static uint Lsr(uint value, uint amount) => amount < 32 ? value >> (int)amount : 0;

        [MethodImpl(Inline)]
        public static uint Asr(uint value, uint amount) => (uint)((int)value >> (int)(amount < 32 ? amount : 31));

        [MethodImpl(Inline)]
        public static uint Ror(uint value, uint amount) => BitOperations.RotateRight(value, (int)amount);

        [MethodImpl(Inline)]
        public static uint LslCarry(uint value, uint amount, uint carry) => amount == 0 ? carry : Lsl(value, amount - 1) >> 31;

        [MethodImpl(Inline)]
        public static uint LsrCarry(uint value, uint amount, uint carry) => amount == 0 ? carry : Lsr(value, amount - 1) & 1;

        [MethodImpl(Inline)]
        public static uint AsrCarry(uint value, uint amount, uint carry) => amount == 0 ? carry : Asr(value, amount - 1) & 1;

        [MethodImpl(Inline)]
        public static uint RorCarry(uint value, uint amount, uint carry) => amount == 0 ? carry : Ror(value, amount) >> 31;

        [MethodImpl(Inline)]
        public static uint Rev(uint value) => BinaryPrimitives.ReverseEndianness(value);

        [MethodImpl(Inline)]
        public static uint Rev16(uint value) => BitOperations.RotateRight(Rev(value), 16);

        [MethodImpl(Inline)]
        public static uint Revsh(uint value) => (uint)((int)Rev(value) >> 16);
    }
}
