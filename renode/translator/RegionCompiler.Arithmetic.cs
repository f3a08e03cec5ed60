using static System.Reflection.Emit.OpCodes;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// Arithmetic and flags. A flag that the same block overwrites unread is never computed.
    /// Only a fault handler that inspects its stacked xPSR could tell.
    /// </summary>
    internal sealed partial class RegionCompiler
    {
        private static readonly int NField = Emitter.Field(nameof(CoreState.N));
        private static readonly int ZField = Emitter.Field(nameof(CoreState.Z));
        private static readonly int CField = Emitter.Field(nameof(CoreState.C));
        private static readonly int VField = Emitter.Field(nameof(CoreState.V));

        private static Flags Writes(in Instruction i) => i.Op switch
        {
            >= Op.Adds and <= Op.Cmn => Flags.All,
            >= Op.Lsls and <= Op.Rors => Flags.N | Flags.Z | Flags.C,
            (>= Op.Ands and <= Op.Muls) or Op.Movs or Op.Mvns => Flags.N | Flags.Z,
            _ => Flags.None,
        };

        private static Flags[] FlagsNeededAfterEach(BasicBlock block)
        {
            var after = new Flags[block.Instructions.Count];
            Flags needed = Flags.All;
            for (int index = after.Length - 1; index >= 0; index--)
            {
                Instruction i = block.Instructions[index].Instruction;
                after[index] = needed & Writes(i);

                // A shift by a register keeps the carry when the amount is zero.
                bool keepsCarry = i.Op is >= Op.Lsls and <= Op.Rors && !i.HasImmediate && needed.HasFlag(Flags.C);
                needed = needed & ~Writes(i) | (i.Op is Op.Adcs or Op.Sbcs || keepsCarry ? Flags.C : Flags.None);
            }
            return after;
        }

        private void EmitArithmetic(in Instruction i, Flags needed)
        {
            bool unary = i.Op is >= Op.Movs or Op.Rsbs;
            (unary ? il.Constant(0) : Read(i.Rn)).Put(a);
            ReadOperand(i).Put(b);

            if (i.Op is >= Op.Adds and <= Op.Cmn)
            {
                EmitSum(i.Op, needed);
            }
            else if (i.Op is >= Op.Lsls and <= Op.Rors)
            {
                EmitShift(i, needed);
            }
            else
            {
                EmitValue(i.Op).Put(result);
            }

            if (needed.HasFlag(Flags.N))
            {
                il.Store(NField, e => e.Get(result));
            }
            if (needed.HasFlag(Flags.Z))
            {
                il.Store(ZField, e => e.Get(result));
            }
            if (i.Op is not (Op.Cmp or Op.Cmn or Op.Tst))
            {
                Write(i.Rd);
            }
        }

        private Emitter EmitValue(Op op) => op switch
        {
            Op.Ands or Op.Tst => il.Get(a).Get(b).Op(And),
            Op.Eors => il.Get(a).Get(b).Op(Xor),
            Op.Orrs => il.Get(a).Get(b).Op(Or),
            Op.Bics => il.Get(a).Get(b).Op(Not).Op(And),
            Op.Muls => il.Get(a).Get(b).Op(Mul),
            Op.Add => il.Get(a).Get(b).Op(Add),
            Op.Mvns => il.Get(b).Op(Not),
            Op.Sxth => il.Get(b).Op(Conv_I2),
            Op.Sxtb => il.Get(b).Op(Conv_I1),
            Op.Uxth => il.Get(b).Op(Conv_U2),
            Op.Uxtb => il.Get(b).Op(Conv_U1),
            Op.Rev or Op.Rev16 or Op.Revsh => il.Get(b).Call(typeof(Alu), op.ToString()),
            _ => il.Get(b),
        };

        /// <summary>The manual's AddWithCarry. A subtraction is a + ~b + 1.</summary>
        private void EmitSum(Op op, Flags needed)
        {
            bool subtracts = op is Op.Subs or Op.Sbcs or Op.Rsbs or Op.Cmp;
            bool carries = op is Op.Adcs or Op.Sbcs;
            if (op == Op.Sbcs)
            {
                il.Get(b).Op(Not).Put(b);
                subtracts = false;
            }
            il.Get(a).Get(b).Op(subtracts ? Sub : Add);
            (carries ? il.Load(CField).Op(Add) : il).Put(result);

            if (needed.HasFlag(Flags.C))
            {
                il.Store(CField, e =>
                    carries ? e.Get(a).Op(Conv_U8).Get(b).Op(Conv_U8).Op(Add).Load(CField).Op(Conv_U8).Op(Add).Op(Shr_Un, 32).Op(Conv_U4)
                    : subtracts ? e.Get(a).Get(b).Op(Clt_Un).Op(Ceq, 0)
                    : e.Get(result).Get(a).Op(Clt_Un));
            }
            if (needed.HasFlag(Flags.V))
            {
                il.Store(VField, e => e.Get(a).Get(result).Op(Xor).Get(b).Get(subtracts ? a : result).Op(Xor).Op(And));
            }
        }

        private void EmitShift(in Instruction i, Flags needed)
        {
            string name = i.Op.ToString().TrimEnd('s');
            if (i.HasImmediate && i.Imm < 32)
            {
                uint amount = i.Imm, lastOut = i.Op == Op.Lsls ? 32 - amount : amount - 1;
                il.Get(a).Op(i.Op switch { Op.Lsls => Shl, Op.Lsrs => Shr_Un, _ => Shr }, amount).Put(result);
                if (needed.HasFlag(Flags.C))
                {
                    il.Store(CField, e => e.Get(a).Op(Shr_Un, lastOut).Op(And, 1));
                }
                return;
            }
            il.Get(b).Op(And, 0xFF).Put(b);
            il.Get(a).Get(b).Call(typeof(Alu), name).Put(result);
            if (needed.HasFlag(Flags.C))
            {
                il.Store(CField, e => e.Get(a).Get(b).Load(CField).Call(typeof(Alu), name + "Carry"));
            }
        }

        /// <summary>Pushes whether condition 2 * pair holds: EQ, CS, MI, VS, HI, GE or GT.</summary>
        private Emitter EmitEvenCondition(int pair) => pair switch
        {
            0 => il.Load(ZField).Op(Ceq, 0),
            1 => il.Load(CField),
            2 => il.Load(NField).Op(Clt, 0),
            3 => il.Load(VField).Op(Clt, 0),
            5 => il.Load(NField).Load(VField).Op(Xor).Op(Clt, 0).Op(Ceq, 0),
            _ => EmitEvenCondition(pair == 4 ? 1 : 5).Load(ZField).Op(Cgt_Un, 0).Op(And),
        };
    }
}
