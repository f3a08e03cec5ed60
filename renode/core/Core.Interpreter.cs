using static Antmicro.Renode.Peripherals.RP2040.Instruction;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>The reference interpreter: what each instruction means (manual A6.7), one at a time.</summary>
    internal sealed unsafe partial class Core
    {
        private uint nextPc;
        private uint lastInstructionCycles;
        private bool jumped;
        private Instruction wide;

        private uint Pc => State->R[Instruction.Pc];

        /// <summary>Executes one instruction. If it faults, the PC is left at it.</summary>
        private void Interpret()
        {
            if (!thumb)
            {
                throw new Fault("a jump to an address without the Thumb bit", Pc);
            }

            // Instructions are fetched a word at a time, so every other halfword is free.
            uint first = Memory.Fetch(Pc, buffered: State->Buffered != 0);
            ref readonly Instruction instruction = ref Decoder.Decode(first);
            if (Decoder.IsWide(first))
            {
                wide = Decoder.Decode(first, Memory.Fetch(Pc + 2, buffered: (Pc & 2) == 0));
                instruction = ref wide;
            }

            nextPc = Pc + instruction.Bytes;
            jumped = false;
            State->Cycles += lastInstructionCycles = InstructionTiming.Cycles(instruction, Parameters);
            State->Instructions++;
            State->RomInstructions += MemoryMap.IsRom(Pc) ? 1u : 0;
            uint pc = Pc;
            inspector?.Before(pc, instruction);
            Execute(instruction);
            State->R[Instruction.Pc] = nextPc;
            State->Buffered = jumped ? 0 : nextPc & 2;
            inspector?.After(pc, instruction);
        }

        private void Execute(in Instruction i)
        {
            uint a = Get(i.Rn);
            uint b = i.HasImmediate ? i.Imm : Get(i.Rm);
            uint amount = b & 0xFF;
            ref uint carry = ref State->C;

            switch (i.Op)
            {
                case Op.Adds: Set(i.Rd, AddWithCarry(a, b, 0)); break;
                case Op.Adcs: Set(i.Rd, AddWithCarry(a, b, carry)); break;
                case Op.Subs: Set(i.Rd, AddWithCarry(a, ~b, 1)); break;
                case Op.Sbcs: Set(i.Rd, AddWithCarry(a, ~b, carry)); break;
                case Op.Rsbs: Set(i.Rd, AddWithCarry(0, ~b, 1)); break;
                case Op.Cmp: AddWithCarry(a, ~b, 1); break;
                case Op.Cmn: AddWithCarry(a, b, 0); break;
                case Op.Ands: Set(i.Rd, Test(a & b)); break;
                case Op.Eors: Set(i.Rd, Test(a ^ b)); break;
                case Op.Orrs: Set(i.Rd, Test(a | b)); break;
                case Op.Bics: Set(i.Rd, Test(a & ~b)); break;
                case Op.Tst: Test(a & b); break;
                case Op.Muls: Set(i.Rd, Test(a * b)); State->Multiplies++; break;
                case Op.Lsls: carry = Alu.LslCarry(a, amount, carry); Set(i.Rd, Test(Alu.Lsl(a, amount))); break;
                case Op.Lsrs: carry = Alu.LsrCarry(a, amount, carry); Set(i.Rd, Test(Alu.Lsr(a, amount))); break;
                case Op.Asrs: carry = Alu.AsrCarry(a, amount, carry); Set(i.Rd, Test(Alu.Asr(a, amount))); break;
                case Op.Rors: carry = Alu.RorCarry(a, amount, carry); Set(i.Rd, Test(Alu.Ror(a, amount))); break;
                case Op.Add: Set(i.Rd, a + b); break;

                case Op.Movs: Set(i.Rd, Test(b)); break;
                case Op.Mvns: Set(i.Rd, Test(~b)); break;
                case Op.Mov: Set(i.Rd, b); break;
                case Op.Sxth: Set(i.Rd, (uint)(short)b); break;
                case Op.Sxtb: Set(i.Rd, (uint)(sbyte)b); break;
                case Op.Uxth: Set(i.Rd, (ushort)b); break;
                case Op.Uxtb: Set(i.Rd, (byte)b); break;
                case Op.Rev: Set(i.Rd, Alu.Rev(b)); break;
                case Op.Rev16: Set(i.Rd, Alu.Rev16(b)); break;
                case Op.Revsh: Set(i.Rd, Alu.Revsh(b)); break;

                case Op.Ldr or Op.Ldrh or Op.Ldrb: Set(i.Rd, Memory.Read(a + b, i.AccessBytes)); break;
                case Op.Ldrsh: Set(i.Rd, (uint)(short)Memory.Read(a + b, 2)); break;
                case Op.Ldrsb: Set(i.Rd, (uint)(sbyte)Memory.Read(a + b, 1)); break;
                case Op.Str or Op.Strh or Op.Strb: Memory.Write(a + b, i.AccessBytes, Get(i.Rd)); break;
                case Op.Ldm or Op.Pop: LoadMultiple(i, a); break;
                case Op.Stm: Set(i.Rn, StoreMultiple(i, a)); break;
                case Op.Push:
                    uint bottom = a - 4 * (uint)i.ListLength;
                    StoreMultiple(i, bottom);
                    Set(Sp, bottom);
                    break;

                case Op.B: Jump(i.Target(Pc)); break;
                case Op.BCond when ConditionHolds(i.Rd):
                    State->Cycles += InstructionTiming.TakenBranchExtraCycles;
                    Jump(i.Target(Pc));
                    break;
                case Op.Bl: Set(Lr, nextPc | 1); Jump(i.Target(Pc)); break;
                case Op.Blx: Set(Lr, nextPc | 1); Interwork(b); break;
                case Op.Bx: InterworkOrReturn(b); break;

                case Op.Mrs: Set(i.Rd, ReadSpecial(i.Imm)); break;
                case Op.Msr: WriteSpecial(i.Imm, a); break;
                case Op.Cps: WriteSpecial(PrimaskRegister, i.Imm); break;
                case Op.Wfi: sleep = Sleep.UntilInterrupt; break;
                case Op.Wfe: sleep = Sleep.UntilEvent; break;
                case Op.Sev: Nvic.Event = true; break;
                case Op.Svc: SupervisorCall(); break;
                case Op.Bkpt when HaltsAtBreakpoints: nextPc = Pc; IsAtBreakpoint = true; break;
                case Op.Bkpt: throw new Fault("a breakpoint with no debugger attached");
                case Op.Barrier: Jump(nextPc); break; // three cycles: the pipeline is refilled
                case Op.Nop or Op.BCond: break;
                default: throw new Fault("an instruction that ARMv6-M does not define");
            }
        }

        private uint Get(int register) => register switch
        {
            < Instruction.Pc => State->R[register],
            Instruction.Pc => Pc + 4,
            AlignedPc => (Pc + 4) & ~3u,
            _ => 0,
        };

        private void Set(int register, uint value)
        {
            if (register == Instruction.Pc)
            {
                Jump(value);
            }
            else if (register == Sp)
            {
                State->R[Sp] = value & ~3u;
                State->LowestSp = System.Math.Min(State->LowestSp, State->R[Sp]);
            }
            else
            {
                State->R[register] = value;
            }
        }

        private void Jump(uint address)
        {
            nextPc = address & ~1u;
            jumped = true;
        }

        private void Interwork(uint address)
        {
            thumb = (address & 1) != 0;
            Jump(address);
        }

        private void InterworkOrReturn(uint address)
        {
            if (CurrentException != 0 && address >= FirstExceptionReturn)
            {
                ReturnFromException(address);
            }
            else
            {
                Interwork(address);
            }
        }

        private uint Test(uint result) => State->N = State->Z = result;

        private uint AddWithCarry(uint a, uint b, uint carry)
        {
            ulong sum = (ulong)a + b + carry;
            uint result = (uint)sum;
            State->C = (uint)(sum >> 32);
            State->V = (a ^ result) & (b ^ result);
            return Test(result);
        }

        // Manual A6.3: each odd condition is the opposite of the even one before it.
        private bool ConditionHolds(int condition)
        {
            bool n = (int)State->N < 0, z = State->Z == 0, c = State->C != 0, v = (int)State->V < 0;
            bool even = (condition >> 1) switch
            {
                0 => z,
                1 => c,
                2 => n,
                3 => v,
                4 => c && !z,
                5 => n == v,
                _ => n == v && !z,
            };
            return even == ((condition & 1) == 0);
        }

        private void LoadMultiple(in Instruction i, uint address)
        {
            // No register changes until every read has succeeded, so that a fault keeps the base.
            uint* values = stackalloc uint[16];

            // The whole instruction has been charged, but its words are read one cycle after another.
            int endsInCycles = (int)InstructionTiming.LoadCycles - (int)InstructionTiming.Cycles(i, Parameters);
            for (int register = 0; register < 16; register++)
            {
                if (i.Lists(register))
                {
                    values[register] = Memory.Read(address, 4, endsInCycles++);
                    address += 4;
                }
            }
            Set(i.Rn, address);
            for (int register = 0; register < 8; register++)
            {
                if (i.Lists(register))
                {
                    Set(register, values[register]);
                }
            }
            if (i.Lists(Instruction.Pc))
            {
                InterworkOrReturn(values[Instruction.Pc]);
            }
        }

        private uint StoreMultiple(in Instruction i, uint address)
        {
            for (int register = 0; register <= Lr; register++)
            {
                if (i.Lists(register))
                {
                    Memory.Write(address, 4, State->R[register]);
                    address += 4;
                }
            }
            return address;
        }
    }
}
