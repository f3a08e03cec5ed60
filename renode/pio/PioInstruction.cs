namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>The fields of a PIO instruction (datasheet 3.4.1).</summary>
    internal readonly struct PioInstruction
    {
        public readonly uint Word;

        public PioInstruction(uint word) => Word = word & 0xFFFF;

        public enum Kind : uint { Jmp, Wait, In, Out, PushOrPull, Mov, Irq, Set }

        public enum JumpIf : uint { Always, XIsZero, XCountsDown, YIsZero, YCountsDown, XIsNotY, Pin, OsrHasBits }

        public enum WaitFor : uint { Gpio, Pin, Flag, Reserved }

        /// <summary>What IN and MOV read. Only MOV can read the status.</summary>
        public enum From : uint { Pins, X, Y, Null, Reserved, Status, Isr, Osr }

        /// <summary>What OUT writes. MOV and SET have some of these, under the same numbers but for the two that MOV gives another meaning.</summary>
        public enum To : uint { Pins, X, Y, Null, PinDirections, Pc, Isr, Exec, MovExec = PinDirections, MovOsr = Exec }

        public Kind Operation => (Kind)(Word >> 13);

        /// <summary>The five bits that side-set and the delay share.</summary>
        public uint SideAndDelay => Word >> 8 & 0x1F;

        public JumpIf Condition => (JumpIf)(Word >> 5 & 7);

        public WaitFor Awaited => (WaitFor)(Word >> 5 & 3);

        public From InSource => (From)(Word >> 5 & 7);

        public From MovSource => (From)(Word & 7);

        public To Destination => (To)(Word >> 5 & 7);

        /// <summary>An address, an index or an immediate value.</summary>
        public uint Operand => Word & 0x1F;

        /// <summary>The bits that IN or OUT shifts: 1 to 32.</summary>
        public int BitCount => (int)(Word - 1 & 0x1F) + 1;

        /// <summary>True if it has its destination execute an instruction.</summary>
        public bool Executes => (Operation, Destination) is (Kind.Out, To.Exec) or (Kind.Mov, To.MovExec);

        public bool Has(int bit) => (Word >> bit & 1) != 0;
    }
}
