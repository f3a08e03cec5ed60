using System;
using System.Collections.Generic;
using static Antmicro.Renode.Peripherals.RP2040.Instruction;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>How a secret shows. pqpico/inspection/findings.py has the same list.</summary>
    internal enum Leak
    {
        None,
        Branch,
        FlashAddress,
        SramAddress,
        OtherAddress,
        Division,
    }

    /// <summary>
    /// A mask beside each register, flag and byte of memory, with a 1 for each bit that may depend
    /// on a secret. A public bit is the same for every secret that takes this path, so the rules
    /// may use its value: a secret AND a public 0 is public. They never clear a bit that could vary.
    /// </summary>
    internal sealed unsafe class Secrecy
    {
        private const uint All = uint.MaxValue;

        // SIO's registers (datasheet 2.3.1.7).
        private const uint Dividend = 0xD0000060, Divisor = 0xD0000064, SignedDividend = 0xD0000068, SignedDivisor = 0xD000006C;
        private const uint Quotient = 0xD0000070, Remainder = 0xD0000074, Interpolators = 0xD0000080, InterpolatorBytes = 0x40;

        /// <summary>The flags that each pair of conditions reads (manual A6.3).</summary>
        private static readonly Flags[] Tested =
        {
            Flags.Z, Flags.C, Flags.N, Flags.V, Flags.C | Flags.Z, Flags.N | Flags.V, Flags.N | Flags.V | Flags.Z,
        };

        private readonly CoreState* state;
        private readonly uint[] registers = new uint[AlignedPc + 1];
        private readonly byte[] sram = new byte[MemoryMap.SramBytes];
        private readonly byte[] flash = new byte[MemoryMap.FlashBytes];
        private readonly uint[] interpolators = new uint[2];
        private readonly HashSet<uint> elsewhere = new(); // the words of other peripherals that have held a secret
        private uint dividend, divisor, quotient, remainder, specialRegisters;
        private Flags flags;

        public Secrecy(CoreState* state) => this.state = state;

        /// <summary>How many instructions had a secret operand. A check in which none had has checked nothing.</summary>
        public ulong SecretInstructions { get; private set; }

        public void Clear()
        {
            Array.Clear(registers);
            Array.Clear(sram);
            Array.Clear(flash);
            Array.Clear(interpolators);
            elsewhere.Clear();
            (dividend, divisor, quotient, remainder, specialRegisters, flags, SecretInstructions) = (0, 0, 0, 0, 0, Flags.None, 0);
        }

        public void MarkRegister(uint register, bool secret) => registers[register] = secret ? All : 0;

        /// <summary>False if the bytes are not all in SRAM or in flash.</summary>
        public bool MarkBytes(uint address, uint bytes, bool secret)
        {
            Span<byte> masks = Masks(address);
            masks[..(int)Math.Min(bytes, masks.Length)].Fill(secret ? byte.MaxValue : byte.MinValue);
            return bytes <= masks.Length;
        }

        /// <summary>Moves the masks as an instruction, not yet executed, will move the data.</summary>
        public Leak Follow(uint pc, in Instruction i)
        {
            uint a = Value(pc, i.Rn), b = i.HasImmediate ? i.Imm : Value(pc, i.Rm);
            uint ma = registers[i.Rn], mb = registers[i.Rm];
            SecretInstructions += (ma | mb) != 0 ? 1u : 0;

            // These give the same for any value of a register that is both operands.
            if (i.Rn == i.Rm && i.Op is Op.Subs or Op.Sbcs or Op.Cmp or Op.Eors or Op.Bics)
            {
                ma = mb = 0;
            }

            uint mask;
            switch (i.Op)
            {
                case Op.Adds or Op.Cmn: mask = Add(a, ma, b, mb, 0, 0); break;
                case Op.Adcs: mask = Add(a, ma, b, mb, state->C, Mask(Flags.C) & 1); break;
                case Op.Subs or Op.Cmp: mask = Add(a, ma, ~b, mb, 1, 0); break;
                case Op.Sbcs: mask = Add(a, ma, ~b, mb, state->C, Mask(Flags.C) & 1); break;
                case Op.Rsbs: mask = Add(0, 0, ~b, mb, 1, 0); break;
                case Op.Add: mask = ma | mb | ((a & ~ma) + (b & ~mb)) ^ ((a | ma) + (b | mb)); break;
                case Op.Ands or Op.Tst: mask = Test(a & b, (ma | mb) & (a | ma) & (b | mb)); break;
                case Op.Bics: mask = Test(a & ~b, (ma | mb) & (a | ma) & (~b | mb)); break;
                case Op.Orrs: mask = Test(a | b, (ma | mb) & (~a | ma) & (~b | mb)); break;
                case Op.Eors: mask = Test(a ^ b, ma | mb); break;
                case Op.Muls: mask = Test(a * b, (a | ma) == 0 || (b | mb) == 0 ? 0 : ma | mb | 0 - (ma | mb)); break;
                case >= Op.Lsls and <= Op.Rors: mask = Shift(i.Op, a, ma, b & 0xFF, mb & 0xFF); break;
                case Op.Movs: mask = Test(b, mb); break;
                case Op.Mvns: mask = Test(~b, mb); break;
                case Op.Mov: mask = mb; break;
                case Op.Sxth: mask = (uint)(short)mb; break;
                case Op.Sxtb: mask = (uint)(sbyte)mb; break;
                case Op.Uxth: mask = (ushort)mb; break;
                case Op.Uxtb: mask = (byte)mb; break;
                case Op.Rev: mask = Alu.Rev(mb); break;
                case Op.Rev16: mask = Alu.Rev16(mb); break;
                case Op.Revsh: mask = Alu.Revsh(mb); break;
                case Op.Mrs: mask = i.Imm <= Core.XpsrRegister ? ApsrMask : specialRegisters; break;

                case >= Op.Ldr and <= Op.Ldrsb:
                    mask = (ma | mb) != 0 ? All >> 32 - 8 * i.AccessBytes : Load(a + b, i.AccessBytes);
                    registers[i.Rd] = i.Op == Op.Ldrsh ? (uint)(short)mask : i.Op == Op.Ldrsb ? (uint)(sbyte)mask : mask;
                    return AddressLeak(a + b, ma | mb);
                case >= Op.Str and <= Op.Strb:
                    Leak stored = Store(a + b, i.AccessBytes, (ma | mb) != 0 ? All : registers[i.Rd]);
                    return stored != Leak.None ? stored : AddressLeak(a + b, ma | mb);
                case >= Op.Ldm and <= Op.Pop:
                    return Multiple(i, i.Op == Op.Push ? a - 4 * (uint)i.ListLength : a, ma);
                case Op.BCond:
                    return (flags & Tested[i.Rd >> 1]) != 0 ? Leak.Branch : Leak.None;
                case Op.Bl or Op.Blx or Op.Bx:
                    registers[Lr] = i.Op == Op.Bx ? registers[Lr] : 0;
                    return mb != 0 ? Leak.Branch : Leak.None;
                case Op.Msr when i.Imm <= Core.XpsrRegister:
                    ApsrMask = ma;
                    return Leak.None;
                case Op.Msr:
                    specialRegisters |= ma;
                    return Leak.None;
                default:
                    return Leak.None;
            }
            if (i.Rd < Pc && i.Op is not (Op.Cmp or Op.Cmn or Op.Tst))
            {
                registers[i.Rd] = mask;
            }
            return i.Rd == Pc && mask != 0 ? Leak.Branch : Leak.None;
        }

        public void Stack(uint frame)
        {
            for (uint slot = 0; slot < Core.StackedRegisters.Length; slot++)
            {
                Store(frame + 4 * slot, 4, registers[Core.StackedRegisters[slot]]);
            }
            Store(frame + 24, 4, 0);
            Store(frame + 28, 4, ApsrMask);
            registers[Lr] = 0;
        }

        public void Unstack(uint frame)
        {
            for (uint slot = 0; slot < Core.StackedRegisters.Length; slot++)
            {
                registers[Core.StackedRegisters[slot]] = Load(frame + 4 * slot, 4);
            }
            ApsrMask = Load(frame + 28, 4);
        }

        private uint ApsrMask
        {
            get => Mask(Flags.N) & 1u << 31 | Mask(Flags.Z) & 1u << 30 | Mask(Flags.C) & 1u << 29 | Mask(Flags.V) & 1u << 28;
            set => flags = Flag(Flags.N, value >> 31) | Flag(Flags.Z, value >> 30) | Flag(Flags.C, value >> 29) | Flag(Flags.V, value >> 28);
        }

        private static Flags Flag(Flags flag, uint lowBit) => (Flags)((uint)flag * (lowBit & 1));

        private static Leak AddressLeak(uint address, uint mask) =>
            mask == 0 ? Leak.None : MemoryMap.IsXip(address) ? Leak.FlashAddress : MemoryMap.IsSram(address) ? Leak.SramAddress : Leak.OtherAddress;

        /// <summary>A register's word, whichever of its atomic aliases is used (datasheet 2.1.2).</summary>
        private static uint Unaliased(uint address) => address & ~0x3003u;

        private uint Mask(Flags flag) => (flags & flag) != 0 ? All : 0;

        private uint Value(uint pc, int register) => register < Pc ? state->R[register] : register == Pc ? pc + 4 : (pc + 4) & ~3u;

        /// <summary>Sets N and Z. One public 1 is enough to know that a result is not zero.</summary>
        private uint Test(uint result, uint mask)
        {
            flags = flags & (Flags.C | Flags.V) | Flag(Flags.N, mask >> 31) | (mask != 0 & (result & ~mask) == 0 ? Flags.Z : Flags.None);
            return mask;
        }

        /// <summary>A carry is public if the least and the greatest operands agree on it, as it only grows with them.</summary>
        private uint Add(uint a, uint ma, uint b, uint mb, uint carry, uint mc)
        {
            ulong least = (ulong)(a & ~ma) + (b & ~mb) + (carry & ~mc), greatest = (ulong)(a | ma) + (b | mb) + (carry | mc);
            uint mask = ma | mb | (uint)(least ^ greatest);
            flags = Flag(Flags.C, (uint)((least ^ greatest) >> 32)) | Flag(Flags.V, mask >> 31);
            return Test((uint)least, mask);
        }

        private uint Shift(Op op, uint a, uint ma, uint amount, uint amountMask)
        {
            uint mc = Mask(Flags.C) & 1;
            (uint result, uint mask, uint carry) = op switch
            {
                _ when amountMask != 0 => (0u, All, 1u),
                Op.Lsls => (Alu.Lsl(a, amount), Alu.Lsl(ma, amount), Alu.LslCarry(ma, amount, mc)),
                Op.Lsrs => (Alu.Lsr(a, amount), Alu.Lsr(ma, amount), Alu.LsrCarry(ma, amount, mc)),
                Op.Asrs => (Alu.Asr(a, amount), Alu.Asr(ma, amount), Alu.AsrCarry(ma, amount, mc)),
                _ => (Alu.Ror(a, amount), Alu.Ror(ma, amount), Alu.RorCarry(ma, amount, mc)),
            };
            flags = flags & ~Flags.C | Flag(Flags.C, carry);
            return Test(result, mask);
        }

        private Leak Multiple(in Instruction i, uint address, uint addressMask)
        {
            Leak leak = AddressLeak(address, addressMask);
            uint chosen = addressMask != 0 ? All : 0;
            for (uint list = i.Imm; list != 0; list &= list - 1, address += 4)
            {
                int register = System.Numerics.BitOperations.TrailingZeroCount(list);
                if (i.Op is Op.Stm or Op.Push)
                {
                    leak = Store(address, 4, registers[register] | chosen) == Leak.Division ? Leak.Division : leak;
                }
                else if (register != Pc)
                {
                    registers[register] = Load(address, 4) | chosen;
                }
                else if (Load(address, 4) != 0)
                {
                    leak = Leak.Branch;
                }
            }

            // Writing the base back can carry out of a secret bit.
            if (i.Op != Op.Ldm || !i.Lists(i.Rn))
            {
                registers[i.Rn] = addressMask | 0 - addressMask;
            }
            return leak;
        }

        /// <summary>From an address to the end of its memory. Empty where there is none, and in ROM.</summary>
        private Span<byte> Masks(uint address) =>
            MemoryMap.IsSram(address) ? sram.AsSpan((int)(address - MemoryMap.SramBase))
            : MemoryMap.IsXip(address) ? flash.AsSpan((int)(address % MemoryMap.FlashBytes))
            : default;

        private uint Load(uint address, int bytes)
        {
            Span<byte> masks = Masks(address);
            if (masks.Length >= bytes)
            {
                return bytes == 4 ? BitConverter.ToUInt32(masks) : bytes == 2 ? BitConverter.ToUInt16(masks) : masks[0];
            }
            return All >> 32 - 8 * bytes & (address & ~3u) switch
            {
                Dividend or SignedDividend => dividend,
                Divisor or SignedDivisor => divisor,
                Quotient => quotient,
                Remainder => remainder,
                >= Interpolators and < Interpolators + 2 * InterpolatorBytes => interpolators[(address - Interpolators) / InterpolatorBytes],
                _ => elsewhere.Contains(Unaliased(address)) ? All : 0,
            };
        }

        private Leak Store(uint address, int bytes, uint mask)
        {
            if (MemoryMap.IsSram(address))
            {
                for (uint at = address - MemoryMap.SramBase; bytes-- > 0 && at < sram.Length; at++, mask >>= 8)
                {
                    sram[at] = (byte)mask;
                }
                return Leak.None;
            }
            uint any = mask << 32 - 8 * bytes != 0 ? All : 0;
            switch (address & ~3u)
            {
                case Dividend or SignedDividend: dividend = any; break;
                case Divisor or SignedDivisor: divisor = any; break;
                case Quotient: quotient = any; return Leak.None;
                case Remainder: remainder = any; return Leak.None;
                case >= Interpolators and < Interpolators + 2 * InterpolatorBytes:
                    interpolators[(address - Interpolators) / InterpolatorBytes] |= any; // all that it gives from now on
                    return Leak.None;
                default:
                    if (any != 0)
                    {
                        elsewhere.Add(Unaliased(address));
                    }
                    return Leak.None;
            }
            quotient = remainder = dividend | divisor;
            return any != 0 ? Leak.Division : Leak.None;
        }
    }
}
