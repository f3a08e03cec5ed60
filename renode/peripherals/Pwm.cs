using System;
using System.Linq;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>PWM (datasheet 4.5): the registers and the interrupt of eight slices.</summary>
    public sealed class Pwm : WorkingBlock
    {
        private const int Irq = 4, SliceCount = 8;
        private const string Slices = "CH0 CH1 CH2 CH3 CH4 CH5 CH6 CH7";

        private readonly Pins pins;
        private readonly PwmSlice[] slices;
        private readonly Register enabled, forced;
        private uint wrapped;

        public Pwm(Cpu cpu, Clocks clocks, UserPins pins) : base("PWM", cpu, clocks)
        {
            this.pins = pins.Pins;
            slices = Enumerable.Range(0, SliceCount).Select(number => new PwmSlice(this.pins, Registers, number, Requests, () => Latch(number))).ToArray();
            Register running = Define(0xA0, "EN", Slices).Obeyed().OnWrite(bits => Array.ForEach(slices, slice => slice.Enable((bits >> slice.Number & 1) != 0)));
            foreach (PwmSlice slice in slices)
            {
                slice.Configured += () => running.Value = running.Value & ~(1u << slice.Number) | When(slice.IsEnabled, 1u << slice.Number);
            }
            Define(0xA4, "INTR", Slices).Command().OnRead(Wrapped).OnWrite(bits => wrapped = Wrapped() & ~bits);
            enabled = Define(0xA8, "INTE", Slices).Obeyed();
            forced = Define(0xAC, "INTF", Slices).Obeyed();
            Define(0xB0, "INTS", Slices).Status(() => Wrapped() & enabled.Value | forced.Value);
        }

        private protected override bool IsWorking => Array.Exists(slices, slice => slice.IsEnabled);

        private protected override void ResetState()
        {
            Array.ForEach(slices, slice => slice.Reset());
            wrapped = 0;
        }

        private protected override void CatchUp() => pins.CatchUp();

        private protected override void AfterWrite()
        {
            uint awaited = enabled.Value & ~Wrapped();
            foreach (PwmSlice slice in slices)
            {
                slice.Schedule(interrupts: (awaited >> slice.Number & 1) != 0);
            }
            UpdateLine();
            pins.Plan();
        }

        private uint Wrapped()
        {
            Array.ForEach(slices, slice => slice.Advance());
            return wrapped;
        }

        private void Latch(int number)
        {
            if ((wrapped >> number & 1) == 0)
            {
                wrapped |= 1u << number;
                UpdateLine();
            }
        }

        private void UpdateLine() => Lines.Set(Irq, (wrapped & enabled.Value | forced.Value) != 0);
    }
}
