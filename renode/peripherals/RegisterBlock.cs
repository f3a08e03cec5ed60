using System;
using Antmicro.Renode.Exceptions;
using Antmicro.Renode.Peripherals;
using Antmicro.Renode.Peripherals.Bus;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// An RP2040 peripheral: 32-bit registers with XOR, set and clear aliases (datasheet 2.1.2).
    /// A register or a field that a block does not declare stops the simulation, by name. See <see cref="Register"/>.
    /// </summary>
    public abstract class RegisterBlock : IDoubleWordPeripheral, IKnownSize
    {
        private const uint AliasBytes = RegisterFile.Bytes;

        protected RegisterBlock(string title) => (Title, Registers) = (title, new RegisterFile(title));

        public virtual long Size => 4 * AliasBytes;

        /// <summary>The datasheet's name for the block.</summary>
        internal string Title { get; }

        internal RegisterFile Registers { get; }

        /// <summary>A block in reset ignores writes. The boot ROM and the SDK both touch such blocks.</summary>
        internal bool IsHeldInReset { get; private set; }

        /// <summary>While CLOCKS gates the block's clock, what to throw at any access.</summary>
        internal SimulationStopped? GatedClock { get; set; }

        /// <summary>Held while the core runs. Even a read can change a block, so the monitor's thread waits its turn.</summary>
        internal object ChipLock { get; set; } = new();

        /// <summary>True for the blocks whose aliases are added by a slower bus interposer.</summary>
        internal virtual bool HasInterposer => false;

        /// <summary>The registers that the present access sees.</summary>
        private protected virtual RegisterFile RegistersInUse => Registers;

        public virtual void Reset()
        {
            foreach (Register register in Registers.All)
            {
                register.Reset();
            }
        }

        // These two serve Renode's monitor and GDB. The core calls Read and Write.
        public uint ReadDoubleWord(long offset)
        {
            uint value = 0;
            ForRenode(() => value = Read((uint)offset));
            return value;
        }

        public void WriteDoubleWord(long offset, uint value) => ForRenode(() => Write((uint)offset, value));

        internal static bool IsAlias(uint offset) => offset >= AliasBytes;

        /// <summary>For RESETS. A block is reset on release too, so that it starts from that moment.</summary>
        internal virtual void HoldInReset(bool hold)
        {
            if (hold != IsHeldInReset)
            {
                IsHeldInReset = hold;
                Reset();
            }
        }

        internal uint Read(uint offset) => Reach(offset).Read();

        internal void Write(uint offset, uint value)
        {
            Register register = Reach(offset);
            if (!IsHeldInReset || register.LackedFeature != null)
            {
                register.Write(value, (WriteMode)(offset / AliasBytes));
                AfterWrite();
            }
        }

        private protected static uint When(bool condition, uint bits) => condition ? bits : 0;

        private protected Register Define(uint offset, string name, string layout = RegisterFile.Word, uint reset = 0) =>
            Registers.Define(offset, name, layout, reset);

        /// <summary>Called before each access. A block that updates its state lazily brings it up to the present cycle here.</summary>
        private protected virtual void CatchUp()
        {
        }

        /// <summary>Called after each write. A block that sleeps until its next event works that out again here.</summary>
        private protected virtual void AfterWrite()
        {
        }

        private protected virtual string Describe(uint offset) => $"{Title} register 0x{offset:x3}";

        private protected void ForRenode(Action access)
        {
            try
            {
                lock (ChipLock)
                {
                    access();
                }
            }
            catch (SimulationStopped stopped)
            {
                throw new RecoverableException(stopped.Message);
            }
        }

        private Register Reach(uint offset)
        {
            if (GatedClock != null)
            {
                throw GatedClock;
            }
            CatchUp();
            return RegistersInUse[offset % AliasBytes] ?? throw SimulationStopped.Unmodelled(Describe(offset % AliasBytes));
        }
    }
}
