using System;
using System.IO;
using System.Runtime.InteropServices;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// Runs the core without Renode, for tests/renode/test_instructions.py.
    /// In: a mode, a window of SRAM, and cases of code and registers. Out: each case's final state.
    /// </summary>
    internal static unsafe class Driver
    {
        private const uint Code = MemoryMap.FlashBase + 0x1000;
        private const uint Handler = 0x100;
        private const int WindowBytes = 2048;
        private const ushort Breakpoint = 0xBE00;

        private enum Mode
        {
            OneStep,
            Interpreted,
            Translated,
            InTurns,
        }

        private static void Main(string[] arguments)
        {
            var mode = Enum.Parse<Mode>(arguments[0]);
            using var input = new BinaryReader(File.OpenRead(arguments[1]));
            using var output = new BinaryWriter(File.Create(arguments[2]));

            // A jump to anywhere in ROM or flash, and every exception, ends at a breakpoint.
            var map = new MemoryMap(Breakpoints(MemoryMap.RomBytes), Breakpoints(MemoryMap.FlashBytes), Breakpoints(MemoryMap.SramBytes), null);
            new Span<uint>(map.Rom, 16).Fill(Handler | 1);
            var chip = new Chip(map, new NoDevices());
            Core core = chip.Core;
            core.HaltsAtBreakpoints = true;
            core.Parameters.Set("replacement", arguments[3]);
            core.Translates = mode == Mode.Translated;
            core.Parameters.Set("waits_for_flash_clock", "true");
            core.Bus.Cache.Read = new FlashRead(flashClocks: 20, divider: 2);
            core.Code.HotCount = 0;
            chip.TakeTurnsFor(TurnTaking.Asked, mode == Mode.InTurns);

            byte[] window = input.ReadBytes(WindowBytes);
            while (input.BaseStream.Position < input.BaseStream.Length)
            {
                byte[] code = input.ReadBytes(input.ReadInt32());
                code.CopyTo(new Span<byte>(map.Locate(Code), code.Length));
                chip.Bus.ForgetTranslations();
                for (int states = input.ReadInt32(); states > 0; states--)
                {
                    window.CopyTo(new Span<byte>(map.Sram, WindowBytes));
                    RunCase(chip, mode, input, output);
                    output.Write(Checksum(new Span<uint>(map.Sram, WindowBytes / 4)));
                }
                new Span<ushort>(map.Locate(Code), code.Length / 2).Fill(Breakpoint);
            }
        }

        private static void RunCase(Chip chip, Mode mode, BinaryReader input, BinaryWriter output)
        {
            Core core = chip.Core;
            core.Reset();
            core.Bus.Cache.Flush();
            core.State->Divisions = 0;
            core.WriteSpecial(Core.PspRegister, 0);
            for (int register = 0; register < Instruction.Pc; register++)
            {
                core.State->R[register] = input.ReadUInt32();
            }
            core.State->Apsr = input.ReadUInt32();
            core.State->LowestSp = core.State->R[Instruction.Sp];
            core.StartAt(Code | 1);

            CoreState before = *core.State;
            ChipCounters chipBefore = *chip.Counters;
            if (mode == Mode.OneStep)
            {
                chip.Step(core);
            }
            else
            {
                chip.Run(chipBefore.Cycles + 1_000_000);
            }

            CoreState after = *core.State;
            chip.Counters->Cycles += mode == Mode.InTurns && core.IsAtBreakpoint ? 1u : 0; // the clock stops at the BKPT's start, not its end
            ChipCounters chipAfter = *chip.Counters;
            output.Write(MemoryMarshal.AsBytes(new Span<uint>(after.R, 16)));
            output.Write(core.Xpsr);
            output.Write(after.LowestSp);
            output.Write((uint)(chipAfter.Cycles - chipBefore.Cycles));
            output.Write((uint)(after.Instructions - before.Instructions));
            output.Write((uint)(after.Multiplies - before.Multiplies));
            output.Write((uint)(chipAfter.FlashAccesses - chipBefore.FlashAccesses));
            output.Write((uint)(chipAfter.FlashMisses - chipBefore.FlashMisses));
        }

        private static uint Checksum(Span<uint> words)
        {
            uint sum = 0;
            for (int index = 0; index < words.Length; index++)
            {
                sum += words[index] * (2 * (uint)index + 1);
            }
            return sum;
        }

        private static byte* Breakpoints(uint bytes)
        {
            var memory = (byte*)NativeMemory.Alloc(bytes);
            new Span<ushort>(memory, (int)bytes / 2).Fill(Breakpoint);
            return memory;
        }

        private sealed class NoDevices : IDevices
        {
            public uint Read(uint address, int bytes) => throw new Fault("a bus error", address);

            public void Write(uint address, int bytes, uint value) => throw new Fault("a bus error", address);

            public bool IsInterposed(uint address) => false;
        }
    }
}
