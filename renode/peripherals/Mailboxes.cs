using System.Collections.Generic;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>SIO's two FIFOs, one towards each core (datasheet 2.3.1.4).</summary>
    internal sealed class Mailboxes
    {
        private const int Depth = 8, FirstIrq = 15;
        private const uint HasData = 1, HasRoom = 2, WroteWhenFull = 4, ReadWhenEmpty = 8;

        private readonly InterruptLines lines;
        private readonly Queue<uint>[] inboxes = { new(), new() };
        private readonly uint[] errors = new uint[2];

        public Mailboxes(RegisterFile[] sides, InterruptLines lines)
        {
            this.lines = lines;
            for (int number = 0; number < sides.Length; number++)
            {
                int core = number;
                sides[core].Define(0x50, "FIFO_ST", "VLD RDY WOF ROE").Command("WOF ROE").Status(() => Status(core)).OnWrite(bits =>
                {
                    errors[core] &= ~bits;
                    UpdateInterrupts();
                });
                sides[core].Define(0x54, "FIFO_WR").Command().OnWrite(word => Send(core, word));
                sides[core].Define(0x58, "FIFO_RD").Status(() => Receive(core));
            }
        }

        public void Reset()
        {
            for (int core = 0; core < inboxes.Length; core++)
            {
                inboxes[core].Clear();
                errors[core] = 0;
            }
            UpdateInterrupts();
        }

        private uint Status(int core) => (inboxes[core].Count > 0 ? HasData : 0) | (inboxes[1 - core].Count < Depth ? HasRoom : 0) | errors[core];

        private void Send(int core, uint word)
        {
            if (inboxes[1 - core].Count < Depth)
            {
                inboxes[1 - core].Enqueue(word);
            }
            else
            {
                errors[core] |= WroteWhenFull;
            }
            UpdateInterrupts();
        }

        private uint Receive(int core)
        {
            errors[core] |= inboxes[core].TryDequeue(out uint word) ? 0 : ReadWhenEmpty;
            UpdateInterrupts();
            return word;
        }

        private void UpdateInterrupts()
        {
            lines.Set(FirstIrq, (Status(0) & ~HasRoom) != 0);
            lines.Set(FirstIrq + 1, (Status(1) & ~HasRoom) != 0);
        }
    }
}
