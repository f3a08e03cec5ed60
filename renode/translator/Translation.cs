using System;
using System.Reflection.Emit;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// How the fast path translates an instruction: the last column of <see cref="InstructionSet"/>.
    /// Jumps are not here, since <see cref="RegionCompiler"/> ends each block by its last instruction's <see cref="Flow"/>.
    /// </summary>
    internal sealed class Translation
    {
        /// <summary>Translated code stops before it, and the interpreter runs it.</summary>
        public static readonly Translation Interpreted = new((_, i, _) => throw new InvalidOperationException($"{i.Op} is not translated"));

        public static readonly Translation Nothing = new((compiler, i, _) => compiler.Commit(i));
        public static readonly Translation Link = new((compiler, i, _) => compiler.EmitCall(i));
        public static readonly Translation LoadMultiple = new((compiler, i, _) => compiler.EmitLoadMultiple(i)) { MayReadFlash = true };

        private Translation(Emission emit) => Emit = emit;

        /// <summary>Writes the IL. Of the flags that the instruction sets, only those that are <paramref name="needed"/> are computed.</summary>
        public delegate void Emission(RegionCompiler compiler, Instruction i, Flags needed);

        public Emission Emit { get; }

        public Flags Writes { get; private init; }

        public Flags Reads { get; private init; }

        /// <summary>The flags in <see cref="Writes"/> that keep their old value when Rm is zero.</summary>
        public Flags MayKeep { get; private init; }

        public bool MayReadFlash { get; private init; }

        public static Translation Sum(bool subtracts, bool carries) =>
            new((compiler, i, needed) => compiler.EmitSum(i, needed, subtracts, carries)) { Writes = Flags.All, Reads = carries ? Flags.C : Flags.None };

        /// <summary>Pushes both operands, and applies the IL operations.</summary>
        public static Translation Binary(Flags writes, params OpCode[] operations) =>
            new((compiler, i, needed) => compiler.EmitValue(i, needed, usesRn: true, il => il.Ops(operations))) { Writes = writes };

        /// <summary>Pushes the second operand alone, and applies the IL operations.</summary>
        public static Translation Unary(Flags writes, params OpCode[] operations) =>
            new((compiler, i, needed) => compiler.EmitValue(i, needed, usesRn: false, il => il.Ops(operations))) { Writes = writes };

        /// <summary>Calls a static function of the second operand.</summary>
        public static Translation Function(Func<uint, uint> function) =>
            new((compiler, i, needed) => compiler.EmitValue(i, needed, usesRn: false, il => il.Call(function.Method)));

        public static Translation Shift(Shifter shifter) =>
            new((compiler, i, needed) => compiler.EmitShift(i, needed, shifter)) { Writes = Flags.NZ | Flags.C, MayKeep = Flags.C };

        public static Translation Load(int bytes, OpCode load) =>
            new((compiler, i, _) => compiler.EmitLoad(i, bytes, load)) { MayReadFlash = true };

        public static Translation Store(int bytes, OpCode store) => new((compiler, i, _) => compiler.EmitStore(i, bytes, store));

        public static Translation StoreMultiple(bool below) => new((compiler, i, _) => compiler.EmitStoreMultiple(i, below));

        public static Translation Interwork(bool links) => new((compiler, i, _) => compiler.EmitInterwork(i, links));
    }
}
