using System;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>What an ARMv6-M instruction does. A trailing S means that it sets flags.</summary>
    internal enum Op : byte
    {
        Undefined,

        // Rd = Rn op operand, where the operand is Rm or, without one, Imm.
        Adds, Adcs, Subs, Sbcs, Rsbs, Cmp, Cmn,
        Ands, Eors, Orrs, Bics, Tst, Muls,
        Lsls, Lsrs, Asrs, Rors,
        Add,

        // Rd = op operand.
        Movs, Mvns, Mov, Sxth, Sxtb, Uxth, Uxtb, Rev, Rev16, Revsh,

        // Rd to or from the address Rn + operand.
        Ldr, Ldrh, Ldrsh, Ldrb, Ldrsb, Str, Strh, Strb,

        // Imm is the register list and Rn the base.
        Ldm, Stm, Push, Pop,

        // Imm is the offset from the instruction's address plus four; Rd is the condition.
        B, BCond, Bl, Bx, Blx,

        // Imm is the special register, or the instruction's own immediate.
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
        All = N | Z | C | V,
    }

    /// <summary>One decoded instruction. It knows nothing of its address or its cost.</summary>
    internal readonly struct Instruction
    {
        public const int Sp = 13;
        public const int Lr = 14;
        public const int Pc = 15;
        public const int NoRegister = 16;

        /// <summary>As a base: the PC rounded down to a word, which ADR and literal loads use.</summary>
        public const int AlignedPc = 17;

        public readonly Op Op;
        public readonly byte Rd;
        public readonly byte Rn;
        public readonly byte Rm;
        public readonly uint Imm;

        public Instruction(Op op, int rd = NoRegister, int rn = NoRegister, int rm = NoRegister, int imm = 0)
        {
            Op = op;
            Rd = (byte)rd;
            Rn = (byte)rn;
            Rm = (byte)rm;
            Imm = (uint)imm;
        }

        public bool HasImmediate => Rm == NoRegister;

        public uint Bytes => Op is Op.Bl or Op.Mrs or Op.Msr or Op.Barrier ? 4u : 2u;

        public bool IsLoad => Op is >= Op.Ldr and <= Op.Ldrsb;

        public bool IsStore => Op is >= Op.Str and <= Op.Strb;

        public bool IsMultiple => Op is >= Op.Ldm and <= Op.Pop;

        public int AccessBytes => Op switch
        {
            Op.Ldrb or Op.Ldrsb or Op.Strb => 1,
            Op.Ldrh or Op.Ldrsh or Op.Strh => 2,
            _ => 4,
        };

        public int ListLength => System.Numerics.BitOperations.PopCount(Imm);

        public bool Lists(int register) => (Imm >> register & 1) != 0;

        /// <summary>True if it always writes the PC. A conditional branch does not.</summary>
        public bool Jumps => Op switch
        {
            Op.B or Op.Bl or Op.Bx or Op.Blx => true,
            Op.Add or Op.Mov => Rd == Pc,
            Op.Pop => Lists(Pc),
            _ => false,
        };

        public uint Target(uint address) => address + 4 + Imm;
    }
}
