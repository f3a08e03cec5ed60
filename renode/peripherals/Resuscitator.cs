using System;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>The part of CLOCKS that switches a stopped system clock to the reference clock (datasheet 2.15.5). It does so at once.</summary>
    internal sealed class Resuscitator
    {
        private const int Irq = 17;
        private const string Layout = "CLK_SYS_RESUS";

        private readonly InterruptLines lines;
        private readonly Register control, enabled, forced;

        public Resuscitator(RegisterFile registers, InterruptLines lines, Action retune)
        {
            this.lines = lines;
            control = registers.Define(0x78, "CLK_SYS_RESUS_CTRL", "TIMEOUT:0-7 ENABLE FRCE:12 CLEAR:16", 0xFF).Obeyed().OnWrite(_ => retune());
            registers.Define(0x7C, "CLK_SYS_RESUS_STATUS", "RESUSSED").Status(() => Raw);
            registers.Define(0xB8, "INTR", Layout).Status(() => Raw);
            enabled = registers.Define(0xBC, "INTE", Layout).Obeyed().OnWrite(_ => UpdateLine());
            forced = registers.Define(0xC0, "INTF", Layout).Obeyed().OnWrite(_ => UpdateLine());
            registers.Define(0xC4, "INTS", Layout).Status(() => Masked);
        }

        public bool HasTakenOver { get; private set; }

        private uint Raw => HasTakenOver ? 1u : 0;

        private uint Masked => Raw & enabled.Value | forced.Value;

        public void Reset() => HasTakenOver = false;

        /// <summary>The system clock counts as stopped if its period is longer than TIMEOUT periods of the reference.</summary>
        public void Watch(ulong systemHz, ulong referenceHz)
        {
            bool hasStopped = control.Has("ENABLE") && systemHz * control["TIMEOUT"] < referenceHz;
            HasTakenOver = HasTakenOver && !control.Has("CLEAR") || hasStopped || control.Has("FRCE");
            UpdateLine();
        }

        private void UpdateLine() => lines.Set(Irq, Masked != 0);
    }
}
