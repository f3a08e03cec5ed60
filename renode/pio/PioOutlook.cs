using System;
using static Antmicro.Renode.Peripherals.RP2040.PioInstruction;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>What the instructions that a state machine can reach may do. It says how long the machine can be left to run unattended.</summary>
    internal struct PioOutlook
    {
        private uint reached;

        public uint PinsRead { get; private set; }

        /// <summary>True if a single instruction can move a word through a FIFO, or change an IRQ flag.</summary>
        public bool SignalsDirectly { get; private set; }

        public int WidestIn { get; private set; }

        public int WidestOut { get; private set; }

        /// <summary>Takes in the program from an address on.</summary>
        public void Follow(uint address, PioInstruction[] memory, in PioSettings settings)
        {
            for (; (reached >> (int)address & 1) == 0; address = settings.After(address))
            {
                reached |= 1u << (int)address;
                Include(memory[address], memory, settings);
                if (memory[address] is { Operation: Kind.Jmp, Condition: JumpIf.Always })
                {
                    return;
                }
            }
        }

        /// <summary>Takes in one instruction, and the program wherever it may jump.</summary>
        public void Include(PioInstruction instruction, PioInstruction[] memory, in PioSettings settings)
        {
            Kind kind = instruction.Operation;
            PinsRead |= instruction.Executes ? Pins.All : kind switch
            {
                Kind.Jmp when instruction.Condition == JumpIf.Pin => settings.JumpPin,
                Kind.Wait when instruction.Awaited != WaitFor.Flag => settings.AwaitedPin(instruction),
                Kind.In when instruction.InSource == From.Pins => new PinRange((uint)settings.InBase, (uint)instruction.BitCount).Mask,
                Kind.Mov when instruction.MovSource == From.Pins => Pins.All,
                _ => 0,
            };

            // A write of the ISR by OUT sets its count, and so can bring the next automatic push forward.
            SignalsDirectly |= instruction.Executes || kind is Kind.PushOrPull or Kind.Irq
                || (kind, instruction.Awaited) is (Kind.Wait, WaitFor.Flag) || (kind, instruction.Destination) is (Kind.Out, To.Isr);
            WidestIn = Math.Max(WidestIn, kind == Kind.In ? instruction.BitCount : 0);
            WidestOut = Math.Max(WidestOut, kind == Kind.Out ? instruction.BitCount : 0);

            if (kind == Kind.Jmp)
            {
                Follow(instruction.Operand, memory, settings);
            }
            else if (instruction.Executes || kind is Kind.Out or Kind.Mov && instruction.Destination == To.Pc)
            {
                for (uint address = 0; address < memory.Length; address++)
                {
                    Follow(address, memory, settings);
                }
            }
        }
    }
}
