using System.Collections.Generic;
using System.Linq;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>The registers in one block's 4 KiB of addresses.</summary>
    internal sealed class RegisterFile
    {
        public const uint Bytes = 0x1000;

        /// <summary>The layout of a register that is one field of 32 bits.</summary>
        public const string Word = ":0-31";

        private readonly string title;
        private readonly Register?[] registers = new Register[Bytes / 4];

        public RegisterFile(string title) => this.title = title;

        public IEnumerable<Register> All => registers.OfType<Register>();

        /// <summary>The register at an offset, or null.</summary>
        public Register? this[uint offset] => offset < Bytes ? registers[offset / 4] : null;

        /// <summary>Another file with the very same registers, to which others can then be added.</summary>
        public RegisterFile Copy()
        {
            var copy = new RegisterFile(title);
            registers.CopyTo(copy.registers, 0);
            return copy;
        }

        /// <summary>See <see cref="Field.Parse"/> for the layout.</summary>
        public Register Define(uint offset, string name, string layout = Word, uint reset = 0) =>
            registers[offset / 4] = new Register(title, name, layout, reset);
    }
}
