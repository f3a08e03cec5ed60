namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>Executes an instruction. <paramref name="a"/> is Rn, and <paramref name="b"/> is Rm or the immediate.</summary>
    internal delegate void Meaning(Core core, Instruction i, uint a, uint b);

    /// <summary>Moves the marks of secrecy as the instruction is about to move the data, and says how a secret would leak.</summary>
    internal delegate Leak SecrecyRule(Secrecy secrecy, Instruction i, Tracked a, Tracked b);

    /// <summary>Where execution goes after an instruction.</summary>
    internal enum Flow
    {
        Next,
        ConditionalBranch,
        Branch,
        Call,
        IndirectBranch,
        IndirectCall,
    }

    /// <summary>A row of <see cref="InstructionSet"/>. No part has a default, so a row that lacks one does not compile.</summary>
    internal sealed class Definition
    {
        public readonly Encoding[] Encodings;
        public readonly Cost Cost;
        public readonly Flow Flow;
        public readonly Meaning Meaning;
        public readonly SecrecyRule Secrecy;
        public readonly Translation Translation;
        public readonly uint Bytes;

        public Definition(Encoding[] encodings, Cost cost, Flow flow, Meaning meaning, SecrecyRule secrecy, Translation translation)
        {
            (Encodings, Cost, Flow, Meaning, Secrecy, Translation) = (encodings, cost, flow, meaning, secrecy, translation);
            Bytes = encodings.Length > 0 ? encodings[0].Bytes : 2;
        }
    }

    /// <summary>An instruction's cycles with no wait states, which belong to the bus.</summary>
    internal sealed class Cost
    {
        /// <summary>1 on the RP2040, and 32 on a chip with the small multiplier.</summary>
        public static readonly Cost Multiplier = new(0, 0);

        private readonly uint cycles;
        private readonly uint cyclesPerRegister;

        private Cost(uint cycles, uint cyclesPerRegister) => (this.cycles, this.cyclesPerRegister) = (cycles, cyclesPerRegister);

        public static Cost Cycles(uint cycles) => new(cycles, 0);

        /// <summary>A fixed number of cycles, plus one for each register in the list.</summary>
        public static Cost ListPlus(uint cycles) => new(cycles, 1);

        public uint Of(Instruction i, TimingParameters parameters) =>
            this == Multiplier ? parameters.MultiplyCycles : cycles + cyclesPerRegister * (uint)i.ListLength;
    }
}
