using System;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>SIO (datasheet 2.3.1). The cores share GPIO and the spinlocks. Each has its own mailbox, divider and interpolators.</summary>
    public sealed class Sio : RegisterBlock
    {
        private readonly Bus bus;
        private readonly PinBank[] banks;
        private readonly RegisterFile[] sides;
        private readonly Divider[] dividers = new Divider[2];
        private readonly Mailboxes mailboxes;
        private uint spinlocks;

        public Sio(Cpu cpu, UserPins userPins, FlashPins flashPins) : base("SIO")
        {
            bus = cpu.Chip.Bus;
            banks = new PinBank[] { userPins, flashPins };
            DefinePins(userPins, "GPIO", ":0-29", inputOffset: 0x04, outputOffset: 0x10);
            DefinePins(flashPins, "GPIO_HI", ":0-5", inputOffset: 0x08, outputOffset: 0x30);

            Define(0x5C, "SPINLOCK_ST").Status(() => spinlocks);
            for (int index = 0; index < 32; index++)
            {
                uint bit = 1u << index;
                Define(0x100 + 4 * (uint)index, $"SPINLOCK{index}").Command().OnRead(() => Claim(bit)).OnWrite(_ => spinlocks &= ~bit);
            }

            sides = new[] { Registers, Registers.Copy() };
            mailboxes = new Mailboxes(sides, cpu.Chip.Interrupts);
            foreach (Core core in cpu.Chip.Cores)
            {
                RegisterFile side = sides[core.Number];
                side.Define(0x00, "CPUID", reset: (uint)core.Number).Status();
                dividers[core.Number] = new Divider(side, core);
                _ = new Interpolator(side, 0);
                _ = new Interpolator(side, 1);
            }
        }

        public override long Size => 0x180;

        private protected override RegisterFile RegistersInUse => sides[bus.IoPortUser];

        public override void Reset()
        {
            base.Reset();
            foreach (Register register in sides[1].All)
            {
                register.Reset();
            }
            spinlocks = 0;
            mailboxes.Reset();
            Array.ForEach(dividers, divider => divider.Reset());
            Array.ForEach(banks, bank => bank.Drive(0, 0));
        }

        private void DefinePins(PinBank bank, string name, string layout, uint inputOffset, uint outputOffset)
        {
            Define(inputOffset, $"{name}_IN", layout).Status(() => bank.Inputs);
            Register outputs = WithSetClearXor(outputOffset, $"{name}_OUT", layout), enables = WithSetClearXor(outputOffset + 0x10, $"{name}_OE", layout);
            outputs.OnWrite(value => bank.Drive(value, enables.Value));
            enables.OnWrite(value => bank.Drive(outputs.Value, value));
        }

        private Register WithSetClearXor(uint offset, string name, string layout)
        {
            Register register = Define(offset, name, layout).Obeyed();
            Define(offset + 0x4, $"{name}_SET", layout).Command().OnWrite(bits => register.Write(bits, WriteMode.Set));
            Define(offset + 0x8, $"{name}_CLR", layout).Command().OnWrite(bits => register.Write(bits, WriteMode.Clear));
            Define(offset + 0xC, $"{name}_XOR", layout).Command().OnWrite(bits => register.Write(bits, WriteMode.Xor));
            return register;
        }

        private uint Claim(uint bit)
        {
            uint won = bit & ~spinlocks;
            spinlocks |= bit;
            return won;
        }
    }
}
