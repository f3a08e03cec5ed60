using System;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>One of SIO's interpolators (datasheet 2.3.1.6). The first can blend and the second can clamp.</summary>
    internal sealed class Interpolator
    {
        // Registers, by index.
        private const uint Base0 = 2, Pop0 = 5, Peek0 = 8, Control0 = 11, Add0 = 13, BothBases = 15;

        // Bits of a lane's control register.
        private const int Signed = 15, CrossInput = 16, CrossResult = 17, AddRaw = 18, Blend = 21, Clamp = 22;

        private readonly bool blends;
        private readonly uint[] accumulators = new uint[2];
        private readonly uint[] bases = new uint[3];
        private readonly uint[] controls = new uint[2];

        public Interpolator(bool blends) => this.blends = blends;

        public void Reset()
        {
            Array.Clear(accumulators);
            Array.Clear(bases);
            Array.Clear(controls);
        }

        public uint Read(uint index) => index switch
        {
            < Base0 => accumulators[index],
            < Pop0 => bases[index - Base0],
            < Peek0 => Pop(index - Pop0),
            < Control0 => Peek(index - Peek0),
            Control0 => controls[0] | Overflows(0) << 23 | Overflows(1) << 24 | (Overflows(0) | Overflows(1)) << 25,
            < Add0 => controls[1],
            < BothBases => Masked(index - Add0),
            _ => 0,
        };

        public void Write(uint index, uint value)
        {
            switch (index)
            {
                case < Base0: accumulators[index] = value; break;
                case < Pop0: bases[index - Base0] = value; break;
                case < Control0: break;
                case Control0: controls[0] = value & (0x1FFFFFu | 1u << (blends ? Blend : Clamp)); break;
                case < Add0: controls[1] = value & 0x1FFFFF; break;
                case < BothBases: accumulators[index - Add0] += value & 0xFFFFFF; break;
                default:
                    bases[0] = Has(Has(0, Blend) ? 1u : 0, Signed) ? (uint)(short)value : (ushort)value;
                    bases[1] = Has(1, Signed) ? (uint)((int)value >> 16) : value >> 16;
                    break;
            }
        }

        private bool Has(uint lane, int bit) => (controls[lane] >> bit & 1) != 0;

        private long Widen(uint lane, uint value) => Has(lane, Signed) ? (int)value : value;

        private uint Input(uint lane) => accumulators[Has(lane, CrossInput) ? 1 - lane : lane];

        private uint Shifted(uint lane) => Input(lane) >> (int)(controls[lane] & 31);

        private int TopBit(uint lane) => (int)(controls[lane] >> 10 & 31);

        private uint Overflows(uint lane) => Shifted(lane) >> TopBit(lane) > 1 ? 1u : 0;

        private uint Masked(uint lane)
        {
            int spare = 31 - TopBit(lane);
            uint top = (Shifted(lane) & uint.MaxValue << (int)(controls[lane] >> 5 & 31)) << spare;
            return Has(lane, Signed) ? (uint)((int)top >> spare) : top >> spare;
        }

        private uint Result(uint lane) => lane switch
        {
            0 when Has(0, Blend) => Masked(1) & 0xFF,
            1 when Has(0, Blend) => (uint)(Widen(1, bases[0]) + ((Widen(1, bases[1]) - Widen(1, bases[0])) * (Masked(1) & 0xFF) >> 8)),
            0 when Has(0, Clamp) => (uint)Math.Min(Math.Max(Widen(0, Masked(0)), Widen(0, bases[0])), Widen(0, bases[1])),
            2 => bases[2] + Masked(0) + (Has(0, Blend) ? 0 : Masked(1)),
            _ => bases[lane] + (Has(lane, AddRaw) ? Input(lane) : Masked(lane)),
        };

        // FORCE_MSB changes what the bus sees, not what is fed back.
        private uint Peek(uint lane) => Result(lane) | (lane < 2 ? (controls[lane] >> 19 & 3) << 28 : 0);

        private uint Pop(uint lane)
        {
            uint value = Peek(lane);
            (accumulators[0], accumulators[1]) = (Result(Has(0, CrossResult) ? 1u : 0), Result(Has(1, CrossResult) ? 0u : 1));
            return value;
        }
    }
}
