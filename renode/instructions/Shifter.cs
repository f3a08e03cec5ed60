using System;
using System.Reflection.Emit;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>One of the four shifts (manual A2.2.1): its result and its carry, for an amount of 0 to 255.</summary>
    internal sealed class Shifter
    {
        public static readonly Shifter Left = new(Alu.Lsl, Alu.LslCarry, OpCodes.Shl);
        public static readonly Shifter Right = new(Alu.Lsr, Alu.LsrCarry, OpCodes.Shr_Un);
        public static readonly Shifter Arithmetic = new(Alu.Asr, Alu.AsrCarry, OpCodes.Shr);
        public static readonly Shifter Rotation = new(Alu.Ror, Alu.RorCarry, null);

        /// <summary>The result, from the value and the amount.</summary>
        public readonly Func<uint, uint, uint> Result;

        /// <summary>The new carry, from the value, the amount and the old carry. An amount of 0 keeps the old carry.</summary>
        public readonly Func<uint, uint, uint, uint> Carry;

        /// <summary>The IL operation that does the same for an amount of 1 to 31, if there is one.</summary>
        public readonly OpCode? Operation;

        private Shifter(Func<uint, uint, uint> result, Func<uint, uint, uint, uint> carry, OpCode? operation) =>
            (Result, Carry, Operation) = (result, carry, operation);
    }
}
