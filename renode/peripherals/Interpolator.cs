namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// One of SIO's interpolators (datasheet 2.3.1.6). The first can blend and the second can clamp. Where the datasheet
    /// is silent or differs, this does what github.com/Ferdi265/rp2040-interpolator found by testing a Pico.
    /// </summary>
    internal sealed class Interpolator
    {
        private const string Lane = "SHIFT:0-4 MASK_LSB:5-9 MASK_MSB:10-14 SIGNED CROSS_INPUT CROSS_RESULT ADD_RAW FORCE_MSB:19-20";

        // Bits of a lane's control register. Firmware may read a result on every cycle, so a look-up by name would be too slow.
        private const int Signed = 15, CrossInput = 16, CrossResult = 17, AddRaw = 18, Blend = 21, Clamp = 22;

        private readonly Register[] accumulators = new Register[2], bases = new Register[3], controls = new Register[2];

        public Interpolator(RegisterFile registers, uint number)
        {
            for (uint index = 0; index < 3; index++)
            {
                (uint lane, string name) = (index, index < 2 ? $"LANE{index}" : "FULL");
                bases[lane] = Define(2 + lane, $"BASE{lane}").Obeyed();
                Define(5 + lane, $"POP_{name}").Status(() => Pop(lane));
                Define(8 + lane, $"PEEK_{name}").Status(() => Result(lane));
            }
            controls[0] = Define(11, "CTRL_LANE0", $"{Lane} {(number == 0 ? "BLEND:21" : "CLAMP:22")} OVERF0:23 OVERF1 OVERF")
                .Status("OVERF0 OVERF1 OVERF", () => Overflows(0) << 23 | Overflows(1) << 24 | (Overflows(0) | Overflows(1)) << 25).Obeyed();
            controls[1] = Define(12, "CTRL_LANE1", Lane).Obeyed();
            for (uint index = 0; index < 2; index++)
            {
                uint lane = index;
                accumulators[lane] = Define(lane, $"ACCUM{lane}").Obeyed();

                // All 32 bits are added, though the datasheet gives this register 24.
                Define(13 + lane, $"ACCUM{lane}_ADD").Command().OnRead(() => Masked(lane)).OnWrite(value => accumulators[lane].Value += value);
            }
            Define(15, "BASE_1AND0").Command().OnWrite(value =>
            {
                bases[0].Value = Has(Has(0, Blend) ? 1u : 0, Signed) ? (uint)(short)value : (ushort)value;
                bases[1].Value = Has(1, Signed) ? (uint)((int)value >> 16) : value >> 16;
            });

            Register Define(uint word, string name, string layout = RegisterFile.Word) =>
                registers.Define(0x80 + 0x40 * number + 4 * word, $"INTERP{number}_{name}", layout);
        }

        private bool Has(uint lane, int bit) => (controls[lane].Value >> bit & 1) != 0;

        private long Widen(uint lane, uint value) => Has(lane, Signed) ? (int)value : value;

        private uint Input(uint lane) => accumulators[Has(lane, CrossInput) ? 1 - lane : lane].Value;

        private uint Shifted(uint lane) => Input(lane) >> (int)(controls[lane].Value & 31);

        private int TopBit(uint lane) => (int)(controls[lane].Value >> 10 & 31);

        private uint Overflows(uint lane) => Shifted(lane) >> TopBit(lane) > 1 ? 1u : 0;

        // The sign comes from the shifted input, even if the mask is empty because its ends are the wrong way round.
        private uint Masked(uint lane)
        {
            uint above = ~1u << TopBit(lane);
            uint sign = Has(lane, Signed) && (Shifted(lane) >> TopBit(lane) & 1) != 0 ? above : 0;
            return Shifted(lane) & ~above & uint.MaxValue << (int)(controls[lane].Value >> 5 & 31) | sign;
        }

        private uint Result(uint lane) => lane switch
        {
            0 when Has(0, Blend) => Masked(1) & 0xFF,
            1 when Has(0, Blend) => Forced(1, Blended(Widen(1, bases[0].Value), Widen(1, bases[1].Value))),
            0 when Has(0, Clamp) => Forced(0, Clamped(Widen(0, Masked(0)), Widen(0, bases[0].Value), Widen(0, bases[1].Value))),
            2 => bases[2].Value + Masked(0) + (Has(0, Blend) ? 0 : Masked(1)),
            _ => Forced(lane, bases[lane].Value + (Has(lane, AddRaw) ? Input(lane) : Masked(lane))),
        };

        private long Blended(long from, long to) => from + ((to - from) * (Masked(1) & 0xFF) >> 8);

        // If the bounds are the wrong way round, the lower one is tried first.
        private static long Clamped(long value, long least, long most) => value < least ? least : value > most ? most : value;

        // A pop feeds these bits back too, though the datasheet says that only the bus sees them.
        private uint Forced(uint lane, long result) => (uint)result | (controls[lane].Value >> 19 & 3) << 28;

        private uint Pop(uint lane)
        {
            uint value = Result(lane);
            (accumulators[0].Value, accumulators[1].Value) = (Result(Has(0, CrossResult) ? 1u : 0), Result(Has(1, CrossResult) ? 0u : 1));
            return value;
        }
    }
}
