using System;
using System.Collections.Generic;
using Antmicro.Renode.Exceptions;
using Antmicro.Renode.Peripherals;
using Antmicro.Renode.Peripherals.Bus;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// An RP2040 peripheral: 32-bit registers with XOR, set and clear aliases (datasheet 2.1.2).
    /// A register that a block does not declare stops the simulation, by name.
    /// </summary>
    public abstract class RegisterBlock : IDoubleWordPeripheral, IKnownSize
    {
        private const uint AliasBytes = 0x1000;

        private readonly Dictionary<uint, Register> registers = new();

        protected RegisterBlock(string title) => Title = title;

        public virtual long Size => 4 * AliasBytes;

        /// <summary>The datasheet's name for the block.</summary>
        internal string Title { get; }

        /// <summary>A block in reset ignores writes. The boot ROM and the SDK both touch such blocks.</summary>
        internal bool IsHeldInReset { get; set; }

        /// <summary>True for the blocks whose aliases are added by a slower bus interposer.</summary>
        internal virtual bool HasInterposer => false;

        public virtual void Reset()
        {
            foreach (Register register in registers.Values)
            {
                register.Value = register.ResetValue;
            }
        }

        // These two serve Renode's monitor and GDB. The core calls Read and Write.
        public uint ReadDoubleWord(long offset) => ForRenode(() => Read((uint)offset));

        public void WriteDoubleWord(long offset, uint value) => ForRenode(() =>
        {
            Write((uint)offset, value);
            return value;
        });

        internal static bool IsAlias(uint offset) => offset >= AliasBytes;

        internal uint Read(uint offset)
        {
            Register register = Find(offset);
            return register.Reader?.Invoke() ?? register.Value;
        }

        internal void Write(uint offset, uint value)
        {
            Register register = Find(offset);
            if (IsHeldInReset)
            {
                return;
            }
            if (register.IsStored)
            {
                value = register.Value = register.Writable & (offset / AliasBytes) switch
                {
                    1 => register.Value ^ value,
                    2 => register.Value | value,
                    3 => register.Value & ~value,
                    _ => value,
                };
            }
            register.Writer?.Invoke(value);
        }

        /// <summary>A register that keeps what is written to it.</summary>
        private protected Register Stored(
            uint offset, uint reset = 0, Action<uint> written = null, Func<uint> read = null, uint writable = uint.MaxValue) =>
            registers[offset] = new Register(read, written, reset, writable, stored: true);

        /// <summary>A register that keeps nothing. Through any alias, its writer gets the bits as written.</summary>
        private protected void Computed(uint offset, Func<uint> read = null, Action<uint> write = null) =>
            registers[offset] = new Register(read, write, 0, 0, stored: false);

        /// <summary>A register that belongs to a feature that the model lacks.</summary>
        private protected void Lacking(uint offset, string feature) => Computed(
            offset, () => throw SimulationStopped.Unmodelled(feature), _ => throw SimulationStopped.Unmodelled(feature));

        /// <summary>For a writer: stops the simulation if any of the bits asks for a feature that the model lacks.</summary>
        private protected static void Refuse(uint bits, string feature)
        {
            if (bits != 0)
            {
                throw SimulationStopped.Unmodelled(feature);
            }
        }

        private protected virtual string Describe(uint offset) => $"{Title} register 0x{offset:x3}";

        private static uint ForRenode(Func<uint> access)
        {
            try
            {
                return access();
            }
            catch (SimulationStopped stopped)
            {
                throw new RecoverableException(stopped.Message);
            }
        }

        private Register Find(uint offset) =>
            registers.GetValueOrDefault(offset % AliasBytes) ?? throw SimulationStopped.Unmodelled(Describe(offset % AliasBytes));

        private protected sealed class Register
        {
            public Register(Func<uint> reader, Action<uint> writer, uint reset, uint writable, bool stored) =>
                (Reader, Writer, ResetValue, Value, Writable, IsStored) = (reader, writer, reset, reset, writable, stored);

            public Func<uint> Reader { get; }

            public Action<uint> Writer { get; }

            public uint ResetValue { get; }

            public uint Writable { get; }

            public bool IsStored { get; }

            public uint Value { get; set; }

            public uint Field(int lowestBit, int bits) => Value >> lowestBit & (1u << bits) - 1;

            public bool Bit(int bit) => Field(bit, 1) != 0;
        }
    }
}
