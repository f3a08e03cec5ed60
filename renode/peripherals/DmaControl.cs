using System;
using System.Linq;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>The DMA's registers (datasheet 2.5.7).</summary>
    public sealed class DmaControl : RegisterBlock
    {
        private const int FirstIrq = 11;
        private const string EachChannel = ":0-15";
        private const uint Settings = 0xFFFFFF, Busy = 1 << 24, WriteError = 1 << 29, ReadError = 1 << 30, AnyError = 1u << 31;

        /// <summary>Each channel's four registers, in the orders of its four aliases. The last of each is a trigger.</summary>
        private static readonly string[][] Aliases =
        {
            new[] { "READ_ADDR", "WRITE_ADDR", "TRANS_COUNT", "CTRL" },
            new[] { "CTRL", "READ_ADDR", "WRITE_ADDR", "TRANS_COUNT" },
            new[] { "CTRL", "TRANS_COUNT", "READ_ADDR", "WRITE_ADDR" },
            new[] { "CTRL", "WRITE_ADDR", "TRANS_COUNT", "READ_ADDR" },
        };

        private readonly Dma dma;
        private readonly InterruptLines lines;
        private readonly Register[] enabled = new Register[2], forced = new Register[2];
        private readonly Register sniffing;
        private uint raised;

        public DmaControl(Cpu cpu) : base("DMA")
        {
            (dma, lines) = (cpu.Chip.Dma, cpu.Chip.Interrupts);
            dma.Interrupting += number => SetRaised(raised | 1u << number);
            for (int number = 0; number < Dma.ChannelCount; number++)
            {
                DefineChannel(number);
            }
            DefineInterrupts(0, "INTR");
            DefineInterrupts(1, "INTR1");
            for (uint index = 0; index < dma.Timers.Length; index++)
            {
                PacingTimer timer = dma.Timers[index];
                Define(0x420 + 4 * index, $"TIMER{index}", "Y:0-15 X:16-31").Obeyed().OnWrite(value => timer.SetRate(value >> 16, value & 0xFFFF));
            }
            Define(0x430, "MULTI_CHAN_TRIGGER", EachChannel).Command().OnWrite(bits => ForEachChannel(bits, dma.Trigger));
            Define(0x444, "CHAN_ABORT", EachChannel).Command().OnWrite(bits => ForEachChannel(bits, dma.Abort))
                .OnRead(() => (uint)dma.Channels.Sum(channel => channel.IsHalting ? 1 << channel.Number : 0));

            sniffing = Define(0x434, "SNIFF_CTRL", "EN DMACH:1-4 CALC:5-8 BSWAP OUT_REV OUT_INV").Obeyed().OnWrite(_ => ConfigureSniffer())
                .Only("CALC", method => Enum.IsDefined((Sniffer.Calculation)method), "a reserved checksum");
            Define(0x438, "SNIFF_DATA").Obeyed().Mirrors(() => dma.Sniffer.Checksum).OnRead(ReadChecksum).OnWrite(value => dma.Sniffer.Checksum = value);
            Define(0x440, "FIFO_LEVELS").Lacking("the level of the DMA's inner FIFOs");
            Define(0x448, "N_CHANNELS", ":0-4", Dma.ChannelCount).Status();
        }

        public override void Reset()
        {
            base.Reset();
            dma.Reset();
            Array.ForEach(dma.Timers, timer => timer.SetRate(0, 0));
            dma.Sniffer.Checksum = 0;
            ConfigureSniffer();
            SetRaised(0);
        }

        private static uint StatusOf(DmaChannel channel) => channel.Control | When(channel.IsBusy, Busy)
            | When(channel.HadWriteError, WriteError | AnyError) | When(channel.HadReadError, ReadError | AnyError);

        private void DefineChannel(int number)
        {
            DmaChannel Channel() => dma.Channels[number];
            for (uint index = 0; index < 16; index++)
            {
                (uint alias, bool triggers, string role) = (index / 4, index % 4 == 3, Aliases[index / 4][index % 4]);
                string name = $"CH{number}_{(alias == 0 ? "" : $"AL{alias}_")}{role}{(triggers ? "_TRIG" : "")}";
                uint offset = 0x40 * (uint)number + 4 * index;
                Register register = role == "CTRL" && alias == 0 ? DefineControl(offset, name) : Define(offset, name).Obeyed();
                (Func<uint> read, Action<uint> write) = role switch
                {
                    "READ_ADDR" => (() => Channel().ReadAddress, value => Channel().ReadAddress = value),
                    "WRITE_ADDR" => (() => Channel().WriteAddress, value => Channel().WriteAddress = value),
                    "TRANS_COUNT" => (() => Channel().Unwritten, value => Channel().Reload = value),
                    _ => ((Func<uint>, Action<uint>))(() => StatusOf(Channel()), value => WriteControl(Channel(), value, register)),
                };
                register.OnRead(read).Mirrors(role == "CTRL" ? () => Channel().Control : read).OnWrite(value =>
                {
                    write(value);
                    if (triggers)
                    {
                        (value == 0 ? dma.TriggerWithNull : (Action<DmaChannel>)dma.Trigger)(Channel());
                    }
                });
            }
            Define(0x800 + 0x40 * (uint)number, $"CH{number}_DBG_CTDREQ", ":0-5").Command()
                .OnRead(() => Channel().IsBusy ? dma.Credits(Channel()) : 0).OnWrite(_ => Channel().Pulses = 0);
            Define(0x804 + 0x40 * (uint)number, $"CH{number}_DBG_TCR").Status(() => Channel().Reload);
        }

        private Register DefineControl(uint offset, string name) =>
            Define(offset, name, "EN HIGH_PRIORITY DATA_SIZE:2-3 INCR_READ INCR_WRITE RING_SIZE:6-9 RING_SEL CHAIN_TO:11-14 TREQ_SEL:15-20 "
                + "IRQ_QUIET BSWAP SNIFF_EN BUSY WRITE_ERROR:29 READ_ERROR AHB_ERROR")
                .Status("BUSY AHB_ERROR").Command("WRITE_ERROR READ_ERROR").Obeyed();

        private void WriteControl(DmaChannel channel, uint value, Register register)
        {
            if ((value >> 2 & 3) == 3)
            {
                throw register.Refusal("the reserved DATA_SIZE 3");
            }
            channel.Control = value & Settings;
            channel.HadWriteError &= (value & WriteError) == 0;
            channel.HadReadError &= (value & ReadError) == 0;
            dma.Reconsider();
        }

        private void DefineInterrupts(uint index, string rawName)
        {
            Define(0x400 + 0x10 * index, rawName, EachChannel).Command().OnRead(() => raised).OnWrite(bits => SetRaised(raised & ~bits));
            enabled[index] = Define(0x404 + 0x10 * index, $"INTE{index}", EachChannel).Obeyed().OnWrite(_ => SetRaised(raised));
            forced[index] = Define(0x408 + 0x10 * index, $"INTF{index}", EachChannel).Obeyed().OnWrite(_ => SetRaised(raised));
            Define(0x40C + 0x10 * index, $"INTS{index}", EachChannel).Command().OnRead(() => Pending(index)).OnWrite(bits => SetRaised(raised & ~bits));
        }

        private uint Pending(uint index) => raised & enabled[index].Value | forced[index].Value;

        private void SetRaised(uint bits)
        {
            raised = bits;
            lines.Set(FirstIrq, Pending(0) != 0);
            lines.Set(FirstIrq + 1, Pending(1) != 0);
        }

        private void ForEachChannel(uint bits, Action<DmaChannel> action) =>
            Array.ForEach(Array.FindAll(dma.Channels, channel => (bits >> channel.Number & 1) != 0), action);

        private void ConfigureSniffer() => (dma.Sniffer.Channel, dma.Sniffer.Method, dma.Sniffer.SwapsBytes) =
            (sniffing.Has("EN") ? (int)sniffing["DMACH"] : null, (Sniffer.Calculation)sniffing["CALC"], sniffing.Has("BSWAP"));

        private uint ReadChecksum() =>
            (sniffing.Has("OUT_REV") ? Sniffer.ReversedBits(dma.Sniffer.Checksum) : dma.Sniffer.Checksum) ^ When(sniffing.Has("OUT_INV"), uint.MaxValue);
    }
}
