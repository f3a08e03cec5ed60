using System;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>A block that makes a clock. Each is stable as soon as it is on.</summary>
    public abstract class ClockSource : RegisterBlock
    {
        protected ClockSource(string title) : base(title)
        {
        }

        internal event Action? Changed;

        /// <summary>The frequency, or 0 while the block is off.</summary>
        internal abstract ulong Hz { get; }

        internal override void HoldInReset(bool hold)
        {
            if (hold != IsHeldInReset)
            {
                base.HoldInReset(hold);
                NoteChange();
            }
        }

        private protected void NoteChange(uint written = 0) => Changed?.Invoke();
    }

    /// <summary>What XOSC and ROSC share: settings are 12-bit codes, and a write of any other value is flagged.</summary>
    public abstract class Oscillator : ClockSource
    {
        private protected const uint EnableCode = 0xFAB, DisableCode = 0xD1E, FirstRange = 0xAA0;

        private const uint Stable = 1u << 31, BadWrite = 1 << 24, Enabled = 1 << 12;
        private const uint DormantCode = 0x636F6D61, WakeCode = 0x77616B65;

        private bool hadBadWrite;

        protected Oscillator(string title, uint resetCode, uint dormantOffset) : base(title)
        {
            Control = Define(0x0, "CTRL", "FREQ_RANGE:0-11 ENABLE:12-23", resetCode << 12 | FirstRange).Obeyed().OnWrite(value =>
            {
                Expect(value >> 12 is EnableCode or DisableCode && IsRange(value & 0xFFF));
                NoteChange();
            });
            Define(dormantOffset, "DORMANT").Command().Only("DORMANT", code => code != DormantCode, "dormant mode")
                .OnRead(() => WakeCode).OnWrite(code => Expect(code == WakeCode));
        }

        private protected Register Control { get; }

        /// <summary>Writing a value that is neither code turns the oscillator on.</summary>
        private protected bool IsOn => Control["ENABLE"] != DisableCode;

        public override void Reset()
        {
            base.Reset();
            hadBadWrite = false;
        }

        private protected virtual bool IsRange(uint code) => code == FirstRange;

        private protected void Expect(bool isValid) => hadBadWrite |= !isValid;

        private protected void DefineStatus(uint offset, string layout, uint alsoWhileOn = 0) => Define(offset, "STATUS", layout)
            .Command("BADWRITE").OnWrite(bits => hadBadWrite &= bits == 0)
            .Status(() => When(IsOn, Stable | Enabled | alsoWhileOn) | When(hadBadWrite, BadWrite));
    }

    /// <summary>XOSC (datasheet 2.16), with the Pico's 12 MHz crystal.</summary>
    public sealed class CrystalOscillator : Oscillator
    {
        public CrystalOscillator() : base("XOSC", DisableCode, dormantOffset: 0x08)
        {
            Control.OnRead(() => Control.Value & ~0xFFFu | FirstRange); // the range cannot be changed
            DefineStatus(0x04, "FREQ_RANGE:0-1 ENABLED:12 BADWRITE:24 STABLE:31");
            Define(0x0C, "STARTUP", "DELAY:0-13 X4:20", 0xC4).Inert("the crystal starts at once");
            Define(0x1C, "COUNT", ":0-7");
        }

        internal override ulong Hz => IsOn ? 12_000_000u : 0;
    }

    /// <summary>ROSC (datasheet 2.17), at its nominal rate. Its random bits are the same on every run.</summary>
    public sealed class RingOscillator : Oscillator
    {
        private const uint LowRange = 0xFA4, LastRange = 0xFA7, DivisorCode = 0xAA0, DriveCode = 0x9696, DividerRunning = 1 << 16;
        private const uint ResetDivisor = 16;
        private const ulong NominalHz = 6_500_000;
        private const int Seed = 2040;
        private const string Tuning = "tuning the ring oscillator";

        private readonly Register divisor;
        private Random noise = new(Seed);

        public RingOscillator() : base("ROSC", EnableCode, dormantOffset: 0x0C)
        {
            Control.Only("FREQ_RANGE", code => code is <= LowRange or > LastRange, Tuning);
            DefineDrive(0x04, "FREQA", "DS0:0-2 DS1:4-6 DS2:8-10 DS3:12-14");
            DefineDrive(0x08, "FREQB", "DS4:0-2 DS5:4-6 DS6:8-10 DS7:12-14");
            divisor = Define(0x10, "DIV", ":0-11", DivisorCode + ResetDivisor).Obeyed().OnWrite(code =>
            {
                Expect(code - DivisorCode < 32);
                NoteChange();
            });
            Define(0x14, "PHASE", "SHIFT:0-1 FLIP ENABLE PASSWD:4-11", 0x8);
            DefineStatus(0x18, "ENABLED:12 DIV_RUNNING:16 BADWRITE:24 STABLE:31", DividerRunning);
            Define(0x1C, "RANDOMBIT", ":0").Status(() => IsOn ? (uint)noise.Next(2) : 1);
            Define(0x20, "COUNT", ":0-7");
        }

        internal override ulong Hz => !IsOn ? 0 : NominalHz * ResetDivisor / (divisor.Value - DivisorCode) switch { 0 => 32, < 32 and var given => given, _ => 31 };

        public override void Reset()
        {
            base.Reset();
            noise = new Random(Seed);
        }

        private protected override bool IsRange(uint code) => code is FirstRange or LowRange;

        private void DefineDrive(uint offset, string name, string stages) =>
            Define(offset, name, stages + " PASSWD:16-31").Obeyed("PASSWD").Refused(null, Tuning).OnWrite(value => Expect(value >> 16 == DriveCode));
    }

    /// <summary>PLL_SYS or PLL_USB (datasheet 2.18).</summary>
    public sealed class Pll : ClockSource
    {
        private const uint Lock = 1u << 31;

        private readonly CrystalOscillator crystal;
        private readonly Register control, power, feedback, post;

        public Pll(string title, CrystalOscillator crystal) : base(title)
        {
            this.crystal = crystal;
            control = Define(0x0, "CS", "REFDIV:0-5 BYPASS:8 LOCK:31", 1).Status("LOCK", () => When(VcoHz != 0, Lock)).Obeyed().OnWrite(NoteChange);
            power = Define(0x4, "PWR", "PD DSMPD:2 POSTDIVPD VCOPD:5", 0x2D).Inert("DSMPD", "it does nothing on the chip").Obeyed().OnWrite(NoteChange);
            feedback = Define(0x8, "FBDIV_INT", ":0-11").Obeyed().OnWrite(NoteChange);
            post = Define(0xC, "PRIM", "POSTDIV2:12-14 POSTDIV1:16-18", 0x77000).Obeyed().OnWrite(NoteChange);
        }

        internal override ulong Hz =>
            power.Has("PD") ? 0 : control.Has("BYPASS") ? crystal.Hz : power.Has("POSTDIVPD") ? 0 : Divide(VcoHz, post["POSTDIV1"] * post["POSTDIV2"]);

        private ulong VcoHz => power.Has("PD") || power.Has("VCOPD") ? 0 : Divide(crystal.Hz * feedback.Value, control["REFDIV"]);

        private static ulong Divide(ulong hz, uint divisor) => divisor == 0 ? 0 : hz / divisor;
    }
}
