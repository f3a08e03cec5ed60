using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection.Emit;
using System.Runtime.InteropServices;
using static System.Reflection.Emit.OpCodes;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// Turns a region into one method. This part has the blocks, their costs and their branches;
    /// the others have arithmetic, memory, inspection and recording. Registers stay in <see cref="CoreState"/>,
    /// so a handover to the interpreter has nothing to write back.
    /// </summary>
    internal sealed unsafe partial class RegionCompiler
    {
        private static readonly int PcField = Emitter.Register(Instruction.Pc);
        private static readonly int BufferedField = Emitter.Field(nameof(CoreState.Buffered));
        private static readonly int LowestSpField = Emitter.Field(nameof(CoreState.LowestSp));
        private static readonly int InstructionsField = Emitter.Field(nameof(CoreState.Instructions));
        private static readonly int RomInstructionsField = Emitter.Field(nameof(CoreState.RomInstructions));
        private static readonly int MultipliesField = Emitter.Field(nameof(CoreState.Multiplies));

        private readonly Region region;
        private readonly Core core;
        private readonly DynamicMethod method;
        private readonly Emitter il;
        private readonly Dictionary<uint, Label> blocks;
        private readonly List<Handover> handovers = new();

        /// <summary>Rare paths, which are written after all the blocks to keep the usual path straight.</summary>
        private readonly Queue<Action> rarePaths = new();

        private readonly LocalBuilder a;
        private readonly LocalBuilder b;
        private readonly LocalBuilder result;
        private readonly LocalBuilder target;
        private readonly LocalBuilder host;
        private readonly Label indirectJump;

        // The instruction being translated, and what its block has cost before it.
        private uint pc;
        private Tally tally;

        public RegionCompiler(Region region, Core core, Recording? recording)
        {
            (this.region, this.core, this.recording) = (region, core, recording);
            Type[] arguments = { typeof(RegionHelpers), typeof(CoreState*), typeof(byte*), typeof(byte*), typeof(byte*), typeof(int) };
            method = new DynamicMethod($"region_{region.Blocks[0].Start:x8}", typeof(int), arguments, typeof(Core).Module, skipVisibility: true);
            il = new Emitter(method.GetILGenerator());
            blocks = region.Blocks.ToDictionary(block => block.Start, _ => il.NewLabel());
            (a, b, result, target) = (il.NewLocal<uint>(), il.NewLocal<uint>(), il.NewLocal<uint>(), il.NewLocal<uint>());
            (host, beats) = (il.NewLocal<IntPtr>(), il.NewLocal<IntPtr>());
            indirectJump = il.NewLabel();
        }

        private int CyclesField => ChipField(nameof(ChipCounters.Cycles));

        private int CycleLimitField => ChipField(nameof(ChipCounters.CycleLimit));

        private int FlashAccessesField => ChipField(nameof(ChipCounters.FlashAccesses));

        private uint MostMissCycles => recording == null ? core.Bus.Cache.MostMissCycles : 0;

        public TranslatedRegion Compile()
        {
            il.SwitchOnBlock(region.Blocks.Select(block => blocks[block.Start]).ToArray());
            region.Blocks.ForEach(EmitBlock);
            EmitIndirectJump();
            while (rarePaths.TryDequeue(out Action? emit))
            {
                emit();
            }
            return new TranslatedRegion(method.CreateDelegate<RegionMethod>(new RegionHelpers(core)), handovers.ToArray());
        }

        /// <summary>
        /// The instruction will be executed here. This must come after its last handover, or the
        /// interpreter would show or record it again, and before any register changes. It may change the local <c>b</c>.
        /// </summary>
        public void Commit(Instruction i)
        {
            FollowSecrets(i);
            if (recording != null)
            {
                Record(i);
            }
        }

        public void EmitCall(Instruction i)
        {
            Commit(i);
            EmitLink(i);
        }

        public void EmitInterwork(Instruction i, bool links)
        {
            Read(i.Rm).Put(target);
            EmitInterworkCheck();
            Commit(i);
            if (links)
            {
                EmitLink(i);
            }
        }

        /// <summary>Translated code has a pointer to the core's state only, so it reaches the chip's counters by an offset from that.</summary>
        private int ChipField(string name) => (int)((byte*)core.Counters - (byte*)core.State) + (int)Marshal.OffsetOf<ChipCounters>(name);

        private void EmitBlock(BasicBlock block)
        {
            (pc, tally) = (block.Start, default);
            il.Mark(blocks[pc]);
            il.LoadCounter(CyclesField).Constant(MostCycles(block)).Op(Conv_U8).Op(Add).LoadCounter(CycleLimitField)
                .Branch(Bgt_Un, HandOver(IsBuffered));
            RecordBlockStart();

            // A block that starts in the middle of a word fetches that word only if it was jumped to.
            if ((pc & 2) != 0 && MemoryMap.IsFlash(pc) && recording == null)
            {
                Label fetched = il.NewLabel();
                ProfilePc();
                il.Load(BufferedField).Branch(Brtrue, fetched);
                uint before = tally.FlashAccesses;
                EmitFlashAccess(pc, tally.Cycles);
                il.Count(FlashAccessesField, tally.FlashAccesses - before);
                tally.FlashAccesses = before;
                il.Mark(fetched);
            }

            Flags[] needed = FlagsNeededAfterEach(block);
            for (int index = 0; index < needed.Length; index++)
            {
                pc = block.Instructions[index].Address;
                Instruction instruction = block.Instructions[index].Instruction;
                uint word = pc + (pc & 2);
                ProfilePc();
                if (word < pc + instruction.Bytes && MemoryMap.IsFlash(word))
                {
                    EmitFlashAccess(word, tally.Cycles);
                }
                instruction.Definition.Translation.Emit(this, instruction, needed[index]);
                ProfileCount(instruction, nameof(Site.Executions));
                tally.Cycles += tally.LastInstructionCycles = instruction.Cycles(core.Parameters);
                tally.Instructions++;
                tally.Multiplies += instruction.Definition.Cost == Cost.Multiplier ? 1u : 0;
            }

            il.Count(CyclesField, tally.Cycles);
            il.Count(InstructionsField, tally.Instructions);
            il.Count(RomInstructionsField, MemoryMap.IsRom(pc) ? tally.Instructions : 0);
            il.Count(MultipliesField, tally.Multiplies);
            il.Count(FlashAccessesField, tally.FlashAccesses);
            RecordBlockEnd();
            EmitBlockEnd(block.Instructions[^1].Instruction);
        }

        /// <summary>The block's cost if every fetch and every load were to miss.</summary>
        private uint MostCycles(BasicBlock block) => InstructionTiming.TakenBranchExtraCycles + MostMissCycles
            + (uint)block.Instructions.Sum(item => item.Instruction.Cycles(core.Parameters) + (1 + MostFlashReads(item.Instruction)) * MostMissCycles);

        private static uint MostFlashReads(Instruction i) => i.Definition.Translation.MayReadFlash ? i.Definition.Cost.WordsOf(i) : 0;

        private void EmitLink(Instruction i)
        {
            uint next = pc + i.Bytes;
            il.Store(Emitter.Register(Instruction.Lr), e => e.Constant(next | 1));
        }

        /// <summary>Leaves exception returns, and addresses without the Thumb bit, to the interpreter.</summary>
        private void EmitInterworkCheck() =>
            il.Get(target).Op(And, 0x80000001).Constant(1).Branch(Bne_Un, HandOver());

        private void EmitBlockEnd(Instruction last)
        {
            uint next = pc + last.Bytes;
            Flow flow = last.Definition.Flow;
            if (flow == Flow.ConditionalBranch)
            {
                Label notTaken = il.NewLabel();
                EmitCondition((EvenCondition)(last.Rd >> 1));
                il.Branch((last.Rd & 1) == 0 ? Brfalse : Brtrue, notTaken);
                il.Count(CyclesField, InstructionTiming.TakenBranchExtraCycles);
                ProfileCount(last, nameof(Site.ExtraCycles));
                GoTo(last.Target(pc), buffered: 0);
                il.Mark(notTaken);
            }

            if (flow is Flow.Branch or Flow.Call)
            {
                GoTo(last.Target(pc), buffered: 0, CallTree.TransferOf(last));
            }
            else if (flow is Flow.IndirectBranch or Flow.IndirectCall)
            {
                InspectMove(null, CallTree.TransferOf(last));
                il.Branch(Br, indirectJump);
            }
            else
            {
                GoTo(next, buffered: next & 2);
            }
        }

        private void GoTo(uint address, uint buffered, Transfer how = Transfer.Plain)
        {
            InspectMove(address, how);
            bool inside = blocks.TryGetValue(address, out Label block);
            if (!inside || (address & 2) != 0)
            {
                il.Store(BufferedField, e => e.Constant(buffered));
            }
            if (inside)
            {
                il.Branch(Br, block);
                return;
            }
            il.Store(PcField, e => e.Constant(address));
            Return(TranslatedRegion.LeftRegion);
        }

        private void EmitIndirectJump()
        {
            il.Mark(indirectJump);
            il.Store(BufferedField, e => e.Constant(0));
            il.Get(target).Op(And, ~1u).Put(target);
            foreach (uint address in region.ReturnAddresses.Where(blocks.ContainsKey))
            {
                il.Get(target).Constant(address).Branch(Beq, blocks[address]);
            }
            il.Store(PcField, e => e.Get(target));
            Return(TranslatedRegion.LeftRegion);
        }

        /// <summary>A label that leaves the current instruction to the interpreter. Its fetch has been paid for, but is not yet recorded.</summary>
        private Label HandOver() => HandOver(recording == null ? true : IsBuffered);

        private Label HandOver(bool? buffered)
        {
            int index = handovers.Count;
            handovers.Add(new Handover(pc, tally, buffered));
            return RarePath(() => Return(index));
        }

        private Label RarePath(Action emit)
        {
            Label label = il.NewLabel();
            rarePaths.Enqueue(() =>
            {
                il.Mark(label);
                emit();
            });
            return label;
        }

        private void Return(int exit) => il.Constant((uint)exit).Op(Ret);

        private Emitter Read(int register) => register switch
        {
            Instruction.Pc => il.Constant(pc + 4),
            Instruction.AlignedPc => il.Constant((pc + 4) & ~3u),
            Instruction.NoRegister => il.Constant(0),
            _ => il.Load(Emitter.Register(register)),
        };

        private Emitter ReadOperand(Instruction i) => i.HasImmediate ? il.Constant(i.Imm) : Read(i.Rm);

        /// <summary>Writes the local <c>result</c> to a register.</summary>
        private void Write(int register)
        {
            if (register == Instruction.Pc)
            {
                il.Get(result).Put(target);
                return;
            }
            if (register == Instruction.Sp)
            {
                Label higher = il.NewLabel();
                il.Get(result).Op(And, ~3u).Put(result);
                il.Get(result).Load(LowestSpField).Branch(Bge_Un, higher);
                il.Store(LowestSpField, e => e.Get(result));
                il.Mark(higher);
            }
            il.Store(Emitter.Register(register), e => e.Get(result));
        }
    }
}
