using System;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>A block that makes a clock. Each is stable as soon as it is on.</summary>
    public abstract class ClockSource : RegisterBlock
    {
        protected ClockSource(string title) : base(title)
        {
        }

        internal event Action Changed;

        /// <summary>0 while it is off.</summary>
        internal abstract ulong Hz { get; }

        private protected void NoteChange(uint written) => Changed?.Invoke();
    }

    /// <summary>XOSC (datasheet 2.16), with the Pico's 12 MHz crystal.</summary>
    public sealed class CrystalOscillator : ClockSource
    {
        private const uint EnableCode = 0xFAB;
        private const uint StableAndEnabled = 0x80001000;

        private readonly Register control;

        public CrystalOscillator() : base("XOSC")
        {
            control = Stored(0x0, written: NoteChange);
            Computed(0x4, () => Hz != 0 ? StableAndEnabled : 0);
            Lacking(0x8, "dormant mode");
            Stored(0xC); // STARTUP
        }

        internal override ulong Hz => control.Field(12, 12) == EnableCode ? 12_000_000u : 0;
    }

    /// <summary>ROSC (datasheet 2.17), at its nominal rate. Its random bits are the same on every run.</summary>
    public sealed class RingOscillator : ClockSource
    {
        private const uint DisableCode = 0xD1E;
        private const uint StableAndEnabled = 0x80011000;
        private const int Seed = 2040;

        private readonly Register control;
        private Random noise = new(Seed);

        public RingOscillator() : base("ROSC")
        {
            control = Stored(0x00, 0xAA0, NoteChange);
            Lacking(0x0C, "dormant mode");
            Computed(0x18, () => Hz != 0 ? StableAndEnabled : 0);
            Computed(0x1C, () => (uint)noise.Next(2));
        }

        internal override ulong Hz => control.Field(12, 12) == DisableCode ? 0 : 6_500_000u;

        public override void Reset()
        {
            base.Reset();
            noise = new Random(Seed);
        }
    }

    /// <summary>PLL_SYS or PLL_USB (datasheet 2.18).</summary>
    public sealed class Pll : ClockSource
    {
        private const uint Lock = 1u << 31;

        private readonly CrystalOscillator crystal;
        private readonly Register status;
        private readonly Register power;
        private readonly Register feedback;
        private readonly Register post;

        public Pll(string title, CrystalOscillator crystal) : base(title)
        {
            this.crystal = crystal;
            status = Stored(0x0, 1, NoteChange, () => status.Value | (VcoHz != 0 ? Lock : 0), writable: ~Lock);
            power = Stored(0x4, 0x2D, NoteChange);
            feedback = Stored(0x8, written: NoteChange);
            post = Stored(0xC, 0x77000, NoteChange);
        }

        internal override ulong Hz => power.Bit(3) ? 0 : Divide(VcoHz, post.Field(16, 3) * post.Field(12, 3));

        private ulong VcoHz => power.Bit(0) || power.Bit(5) ? 0 : Divide(crystal.Hz * feedback.Field(0, 12), status.Field(0, 6));

        private static ulong Divide(ulong hz, uint divisor) => divisor == 0 ? 0 : hz / divisor;
    }
}
