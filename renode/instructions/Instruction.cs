using System;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// The instructions of ARMv6-M. A trailing S means that one sets flags. Each has a row in
    /// <see cref="InstructionSet"/>, and the build fails for one that has not.
    /// </summary>
    internal enum Op : byte
    {
        Undefined,
        Adds, Adcs, Subs, Sbcs, Rsbs, Cmp, Cmn, Add,
        Ands, Eors, Orrs, Bics, Tst, Muls,
        Lsls, Lsrs, Asrs, Rors,
        Movs, Mvns, Mov, Sxth, Sxtb, Uxth, Uxtb, Rev, Rev16, Revsh,
        Ldr, Ldrh, Ldrsh, Ldrb, Ldrsb, Str, Strh, Strb,
        Ldm, Stm, Push, Pop,
        B, BCond, Bl, Bx, Blx, AddToPc, MovToPc, PopToPc,
        Mrs, Msr, Cps, Barrier, Nop, Wfi, Wfe, Sev, Svc, Bkpt,
    }

    [Flags]
    internal enum Flags : byte
    {
        None = 0,
        N = 1,
        Z = 2,
        C = 4,
        V = 8,
        NZ = N | Z,
        All = N | Z | C | V,
    }

    /// <summary>The upper three bits of a branch's condition. The lowest bit inverts it (manual A6.3).</summary>
    internal enum EvenCondition
    {
        Eq, Cs, Mi, Vs, Hi, Ge, Gt,
    }

    /// <summary>One decoded instruction: which it is, and its operands. It knows nothing of its address.</summary>
    internal readonly struct Instruction
    {
        public const int Sp = 13;
        public const int Lr = 14;
        public const int Pc = 15;

        /// <summary>An operand that the instruction lacks. It reads as zero.</summary>
        public const int NoRegister = 16;

        /// <summary>As a base: the PC rounded down to a word, which ADR and literal loads use.</summary>
        public const int AlignedPc = 17;

        public readonly Op Op;

        /// <summary>The destination. In a store it is the data, and in a conditional branch the condition.</summary>
        public readonly byte Rd;

        /// <summary>The first operand, or an address's base.</summary>
        public readonly byte Rn;

        /// <summary>The register of the second operand. If there is none, the second operand is <see cref="Imm"/>.</summary>
        public readonly byte Rm;

        /// <summary>A number, a list of registers, a special register, or a branch's offset from its address plus four.</summary>
        public readonly uint Imm;

        public Instruction(Op op, int rd, int rn, int rm, int imm) =>
            (Op, Rd, Rn, Rm, Imm) = (op, (byte)rd, (byte)rn, (byte)rm, (uint)imm);

        public Definition Definition => InstructionSet.Rows[(int)Op];

        public uint Bytes => Definition.Bytes;

        public bool HasImmediate => Rm == NoRegister;

        public int ListLength => System.Numerics.BitOperations.PopCount(Imm);

        public bool Lists(int register) => (Imm >> register & 1) != 0;

        public uint Target(uint address) => address + 4 + Imm;

        /// <summary>What it costs with no wait states, and if it does not take a conditional branch.</summary>
        public uint Cycles(TimingParameters parameters) => Definition.Cost.Of(this, parameters);
    }
}
