namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>Looks on as the core runs. It changes nothing that the firmware can see, and no count.</summary>
    internal abstract class Inspector
    {
        /// <summary>True while it must see every instruction, which only the interpreter shows.</summary>
        public bool NeedsInterpreter { get; protected set; }

        /// <summary>The core is at an address given to <see cref="CodeCache.Watch"/>.</summary>
        public abstract void Arrive(uint pc);

        /// <summary>The interpreter has fetched an instruction and charged its usual cost.</summary>
        public abstract void Before(uint pc, in Instruction instruction);

        /// <summary>The interpreter has executed it, and moved the PC on.</summary>
        public abstract void After(uint pc, in Instruction instruction);

        /// <summary>The core has stacked its registers at <paramref name="frame"/>, and is at the handler.</summary>
        public abstract void EnterHandler(uint interruptedPc, uint frame);

        /// <summary>The current instruction returns from an exception, and unstacks <paramref name="frame"/>.</summary>
        public abstract void LeaveHandler(uint frame);

        public abstract void Sleep(ulong cycles);

        public abstract void Reset();
    }
}
