using System;
using System.Linq;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>The interrupts of GPIO 0 to 29 (datasheet 2.19.3). Each core has its own enables, and its own line.</summary>
    internal sealed class PinInterrupts : PinUser
    {
        private const int Irq = 13, Words = 4, PinsInWord = 8;
        private const uint FirstOffset = 0xF0;
        private const int Low = 0, High = 1, Fell = 2, Rose = 3;

        private readonly InterruptLines lines;
        private readonly Listener[] cores = new Listener[2];
        private uint levels, fell, rose;

        public PinInterrupts(Pins pins, RegisterFile registers, InterruptLines lines) : base(pins, PinFunction.None)
        {
            this.lines = lines;
            string[] names = { "PROC0", "PROC1", "DORMANT_WAKE" };
            Listener[] listeners = Array.ConvertAll(names, _ => new Listener());
            Array.Copy(listeners, cores, cores.Length);
            foreach (int word in Enumerable.Range(0, Words))
            {
                string layout = FieldsOf(word, "LEVEL_LOW", "LEVEL_HIGH", "EDGE_LOW", "EDGE_HIGH");
                Define(0, "INTR").Command(FieldsOf(word, "EDGE_LOW", "EDGE_HIGH")).OnWrite(bits => ClearEdges(word, bits)).Status(() => ReadRaw(word));
                for (int index = 0; index < names.Length; index++)
                {
                    Register enabled = listeners[index].Enabled[word] = Define(1 + 3 * index, $"{names[index]}_INTE");
                    Register forced = listeners[index].Forced[word] = Define(2 + 3 * index, $"{names[index]}_INTF");
                    enabled.Obeyed().OnWrite(_ => Configure());
                    forced.Obeyed().OnWrite(_ => Configure());
                    Define(3 + 3 * index, $"{names[index]}_INTS").Status(() => ReadRaw(word) & enabled.Value | forced.Value);
                }

                Register Define(int row, string name) => registers.Define(FirstOffset + 4 * (uint)(Words * row + word), $"{name}{word}", layout);
            }
        }

        public override uint SignalPins => cores[0].Awaited(fell, rose) | cores[1].Awaited(fell, rose);

        public void Reset()
        {
            (levels, fell, rose) = (Pins.ForInterrupts, 0, 0);
            Configure();
        }

        public override void Reconnect() => Step();

        public override void Step()
        {
            Sample();
            for (int core = 0; core < cores.Length; core++)
            {
                lines.Set(core, Irq, cores[core].IsRaised(levels, fell, rose));
            }

            // A pin that has latched both edges has nothing more to tell, unless its level is wanted.
            Watched = (~(fell & rose) | SignalPins) & Pins.Sensed;
            Signals = SignalPins != 0;
            Due = Pins.AreSettled(Watched) ? Never : Pins.Now + 1;
        }

        private static string FieldsOf(int word, params string[] kinds) => string.Join(' ',
            Enumerable.Range(PinsInWord * word, PinsInWord).Where(pin => pin < Pins.Count).SelectMany(pin => kinds.Select(kind => $"GPIO{pin}_{kind}")));

        /// <summary>The pins whose bit of one kind is set in a register.</summary>
        private static uint PinsIn(int word, uint bits, int kind) =>
            Enumerable.Range(0, PinsInWord).Aggregate(0u, (pins, pin) => pins | (bits >> 4 * pin + kind & 1) << PinsInWord * word + pin);

        private void Sample()
        {
            uint now = Pins.ForInterrupts;
            (fell, rose, levels) = (fell | levels & ~now, rose | now & ~levels, now);
        }

        private uint ReadRaw(int word)
        {
            Sample();
            uint bits = 0;
            for (int place = 0, pin = PinsInWord * word; place < 32 && pin < Pins.Count; place += 4, pin++)
            {
                bits |= ((~levels >> pin & 1) << Low | (levels >> pin & 1) << High | (fell >> pin & 1) << Fell | (rose >> pin & 1) << Rose) << place;
            }
            return bits;
        }

        private void ClearEdges(int word, uint bits)
        {
            Sample();
            (fell, rose) = (fell & ~PinsIn(word, bits, Fell), rose & ~PinsIn(word, bits, Rose));
            Step();
            Pins.Plan();
        }

        private void Configure()
        {
            Array.ForEach(cores, core => core.Configure());
            Step();
            Pins.Plan();
        }

        /// <summary>One core's enables, as a mask of pins for each kind of event.</summary>
        private sealed class Listener
        {
            private uint onLow, onHigh, onFall, onRise;
            private bool isForced;

            public Register[] Enabled { get; } = new Register[Words];

            public Register[] Forced { get; } = new Register[Words];

            public void Configure()
            {
                (onLow, onHigh, onFall, onRise) = (Gather(Low), Gather(High), Gather(Fell), Gather(Rose));
                isForced = Array.Exists(Forced, register => register.Value != 0);

                uint Gather(int kind) => Enumerable.Range(0, Words).Aggregate(0u, (pins, word) => pins | PinsIn(word, Enabled[word].Value, kind));
            }

            /// <summary>The pins whose change could change the core's line.</summary>
            public uint Awaited(uint fell, uint rose) => onLow | onHigh | onFall & ~fell | onRise & ~rose;

            public bool IsRaised(uint levels, uint fell, uint rose) => isForced || (onLow & ~levels | onHigh & levels | onFall & fell | onRise & rose) != 0;
        }
    }
}
