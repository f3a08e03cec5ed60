using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Reflection.Emit;
using static System.Reflection.Emit.OpCodes;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>Loads, stores and the flash cache. An instruction hands over before it has changed anything.</summary>
    internal sealed unsafe partial class RegionCompiler
    {
        /// <summary>
        /// One read of a known word of flash. The cycle counter stands at the block's start, and a miss's
        /// cost depends on when it falls, so the cache is told how far into the block the read ends.
        /// </summary>
        private void EmitFlashAccess(uint address, uint endsInCycles)
        {
            if (recording != null)
            {
                return;
            }
            if (core.Parameters.EvictsLeastRecentlyUsed)
            {
                // Under LRU a hit changes the cache too.
                il.Op(Emitter.Helpers).Constant(address).Constant(1).Constant(1).Constant(endsInCycles)
                    .CallHelper(nameof(RegionHelpers.Read)).Op(Pop);
                return;
            }
            tally.FlashAccesses++;
            Label cached = il.NewLabel();
            string miss = Profiler == null ? nameof(RegionHelpers.Miss) : nameof(RegionHelpers.ProfiledMiss);
            il.Op(Emitter.Resident).Offset(FlashCache.WordOf(address)).Op(Ldind_U1).Branch(Brfalse, RarePath(() =>
                il.Op(Emitter.Helpers).Constant(address).Constant(endsInCycles).CallHelper(miss).Branch(Br, cached)));
            il.Mark(cached);
        }

        public void EmitLoad(Instruction i, int bytes, OpCode load)
        {
            uint literal = ((pc + 4) & ~3u) + i.Imm;
            uint endsInCycles = tally.Cycles + InstructionTiming.LoadCycles;
            if (i.Rn == Instruction.AlignedPc && MemoryMap.IsFlash(literal))
            {
                EmitFlashAccess(literal, endsInCycles);
                il.Constant(*(uint*)core.Bus.Map.Locate(literal)).Put(result);
                Commit(i);
                Write(i.Rd);
                return;
            }

            Label loaded = il.NewLabel();
            Label elsewhere = ReadElsewhere(i, bytes, reads: 1, () => il.Get(host).Op(load).Put(result).Branch(Br, loaded));
            Read(i.Rn);
            ReadOperand(i).Op(Add);
            EmitSramOffset(bytes, bytes, elsewhere);
            il.Op(Emitter.Sram).Index(a).Op(load).Put(result);
            il.Mark(loaded);
            Commit(i);
            Write(i.Rd);
        }

        public void EmitStore(Instruction i, int bytes, OpCode store)
        {
            Label handover = HandOver();
            Read(i.Rn);
            ReadOperand(i).Op(Add);
            EmitSramOffset(bytes, bytes, handover);
            EmitCodeCheck(words: 1, handover);
            Commit(i);
            il.Op(Emitter.Sram).Index(a);
            Read(i.Rd).Op(store);
        }

        public void EmitLoadMultiple(Instruction i)
        {
            uint bytes = 4 * (uint)i.ListLength;
            Label located = il.NewLabel();
            Read(i.Rn);
            EmitSramOffset(4, (int)bytes, ReadElsewhere(i, 4, i.ListLength, () => il.Branch(Br, located)));
            il.Op(Emitter.Sram).Index(a).Put(host);
            il.Mark(located);
            if (i.Lists(Instruction.Pc))
            {
                il.Get(host).Offset(bytes - 4).Op(Ldind_U4).Put(target);
                EmitInterworkCheck();
            }

            Commit(i);
            foreach ((int register, int offset) in Listed(i))
            {
                il.Store(Emitter.Register(register), e => e.Get(host).Offset(offset).Op(Ldind_U4));
            }
            if (!i.Lists(i.Rn))
            {
                EmitWriteBack(i, bytes);
            }
        }

        public void EmitStoreMultiple(Instruction i, bool below)
        {
            Label handover = HandOver();
            uint bytes = 4 * (uint)i.ListLength;
            Read(i.Rn).Op(Sub, below ? bytes : 0);
            EmitSramOffset(4, (int)bytes, handover);
            EmitCodeCheck(i.ListLength, handover);

            Commit(i);
            foreach ((int register, int offset) in Listed(i))
            {
                il.Op(Emitter.Sram).Index(a).Offset(offset).Load(Emitter.Register(register)).Op(Stind_I4);
            }
            EmitWriteBack(i, below ? 0 : bytes);
        }

        /// <summary>
        /// The rare path of a load whose offset, in the local <c>a</c>, is not SRAM's. For flash or ROM it pays for the reads,
        /// points the local <c>host</c> at them, and goes on with <paramref name="then"/>. Anything else is handed over.
        /// </summary>
        private Label ReadElsewhere(Instruction i, int bytesEach, int reads, Action then)
        {
            Label handover = HandOver();
            uint endsInCycles = tally.Cycles + InstructionTiming.LoadCycles;
            return i.Rn == Instruction.Sp ? handover : RarePath(() =>
            {
                il.Op(Emitter.Helpers).Get(a).Op(Add, MemoryMap.SramBase).Constant((uint)bytesEach).Constant((uint)reads);
                (recording == null ? il.Constant(endsInCycles).CallHelper(nameof(RegionHelpers.Read)) : il.CallHelper(nameof(RegionHelpers.Locate))).Put(host);
                il.Get(host).Branch(Brfalse, handover);
                then();
            });
        }

        /// <summary>The registers in an instruction's list, other than the PC, each with its offset from the first.</summary>
        private static IEnumerable<(int Register, int Offset)> Listed(Instruction i) =>
            Enumerable.Range(0, Instruction.Pc).Where(i.Lists).Select((register, index) => (register, 4 * index));

        /// <summary>Writes the base register back: the address of the SRAM offset in the local <c>a</c>, plus some bytes.</summary>
        private void EmitWriteBack(Instruction i, uint bytes)
        {
            il.Get(a).Op(Add, MemoryMap.SramBase + bytes).Put(result);
            Write(i.Rn);
        }

        /// <summary>
        /// Turns the address on the stack into an offset into SRAM, in the local <c>a</c>. The rotation
        /// moves the alignment bits to the top, so that one comparison checks range and alignment.
        /// </summary>
        private void EmitSramOffset(int alignment, int bytes, Label elsewhere)
        {
            uint shift = (uint)BitOperations.Log2((uint)alignment);
            il.Op(Sub, MemoryMap.SramBase).Put(a).Get(a);
            if (shift != 0)
            {
                il.Op(Shr_Un, shift).Get(a).Op(Shl, 32 - shift).Op(Or);
            }
            il.Constant((MemoryMap.SramBytes - (uint)bytes) >> (int)shift).Branch(Bgt_Un, elsewhere);
        }

        /// <summary>Hands a store over to the interpreter if it would overwrite translated code, so that the translation is dropped.</summary>
        private void EmitCodeCheck(int words, Label handover)
        {
            il.Get(a).Op(Shr_Un, 2).Put(b);
            for (int word = 0; word < words; word++)
            {
                il.SramCode().Index(b).Offset(word).Op(Ldind_U1);
                if (word > 0)
                {
                    il.Op(Or);
                }
            }
            il.Branch(Brtrue, handover);
        }
    }
}
