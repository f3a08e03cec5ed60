using System;
using System.Collections.Concurrent;
using Antmicro.Renode.Peripherals.UART;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// A PL011 (datasheet 4.2). Sending takes the time that the baud rate gives, so that printf costs
    /// what it does on the chip. Received bytes are there at once, and wait instead of overrunning.
    /// </summary>
    public sealed class Uart : RegisterBlock, IUART
    {
        private const uint Busy = 1 << 3, ReceiveEmpty = 1 << 4, TransmitFull = 1 << 5, TransmitEmpty = 1 << 7;
        private const uint ReceiveInterrupt = 1 << 4, TransmitInterrupt = 1 << 5, TimeoutInterrupt = 1 << 6;
        private const uint BitsPerCharacter = 10;
        private static readonly uint[] TriggerLevels = { 4, 8, 16, 24, 28, 28, 28, 28 };

        private readonly Cpu cpu;
        private readonly Clocks clocks;
        private readonly int irq;
        private readonly TickCounter nanoseconds;
        private readonly Alarm drained;
        private readonly ConcurrentQueue<byte> received = new();
        private readonly Register wholeDivisor, fractionalDivisor, line, control, levels, mask;
        private ulong idleAtNanosecond;
        private ulong characterNanoseconds;
        private bool transmitInterrupt;

        public Uart(string title, int irq, Cpu cpu, Clocks clocks) : base(title)
        {
            (this.cpu, this.clocks, this.irq) = (cpu, clocks, irq);
            nanoseconds = cpu.Core.Timeline.Nanoseconds;
            drained = cpu.Core.Timeline.NewAlarm(() => SetTransmitInterrupt(true));
            cpu.Resuming += UpdateInterrupt;

            Computed(0x00, Receive, Transmit);
            Computed(0x04); // RSR: there are no line errors
            Computed(0x18, () => (received.IsEmpty ? ReceiveEmpty : 0)
                | Unsent switch { 0 => TransmitEmpty, 1 => TransmitEmpty | Busy, var count => count > Depth ? TransmitFull | Busy : Busy });
            wholeDivisor = Stored(0x24);
            fractionalDivisor = Stored(0x28);
            line = Stored(0x2C);
            control = Stored(0x30, 0x300, value => Refuse(value & 0x80, "UART loopback"));
            levels = Stored(0x34, 0x12);
            mask = Stored(0x38, written: _ => UpdateInterrupt());
            Computed(0x3C, () => RawInterrupts);
            Computed(0x40, () => RawInterrupts & mask.Value);
            Computed(0x44, write: bits => SetTransmitInterrupt(transmitInterrupt && (bits & TransmitInterrupt) == 0));
            Stored(0x48); // DMACR
        }

        public event Action<byte> CharReceived;

        public uint BaudRate => wholeDivisor.Value == 0 ? 0 : (uint)(4 * clocks.PeripheralHz / (64 * wholeDivisor.Value + fractionalDivisor.Value));

        public Bits StopBits => line.Bit(3) ? Bits.Two : Bits.One;

        public Parity ParityBit => !line.Bit(1) ? Parity.None : line.Bit(2) ? Parity.Even : Parity.Odd;

        internal override bool HasInterposer => true;

        internal bool IsEnabled => control.Bit(0);

        private uint Depth => line.Bit(4) ? 32u : 1;

        /// <summary>Characters in the FIFO and the shift register.</summary>
        private ulong Unsent => nanoseconds.Now is var now && now < idleAtNanosecond ? (idleAtNanosecond - now - 1) / characterNanoseconds + 1 : 0;

        private uint RawInterrupts =>
            (transmitInterrupt ? TransmitInterrupt : 0)
            | (received.IsEmpty ? 0 : received.Count >= Math.Min(Depth, TriggerLevels[levels.Field(3, 3)]) ? ReceiveInterrupt : TimeoutInterrupt);

        /// <summary>Joins the UART to an open file descriptor of Renode's, such as one side of a pty.</summary>
        public void ConnectDescriptor(int descriptor) => HostPort.Connect(descriptor, this, cpu);

        /// <summary>Called on another thread. The core notices when it next resumes.</summary>
        public void WriteChar(byte value)
        {
            if (IsEnabled && control.Bit(9))
            {
                received.Enqueue(value);
            }
        }

        public override void Reset()
        {
            base.Reset();
            received.Clear();
            drained.Cancel();
            idleAtNanosecond = 0;
            SetTransmitInterrupt(false);
        }

        private uint Receive()
        {
            received.TryDequeue(out byte value);
            UpdateInterrupt();
            return value;
        }

        private void Transmit(uint value)
        {
            uint baud = BaudRate;
            if (!IsEnabled || !control.Bit(8) || baud == 0 || Unsent > Depth)
            {
                return;
            }
            characterNanoseconds = BitsPerCharacter * 1_000_000_000ul / baud;
            idleAtNanosecond = Math.Max(idleAtNanosecond, nanoseconds.Now) + characterNanoseconds;
            CharReceived?.Invoke((byte)value);

            // The interrupt comes when the FIFO falls back through its trigger level.
            ulong atLevel = 1 + (Depth == 1 ? 0 : TriggerLevels[levels.Field(0, 3)]);
            if (Unsent > atLevel)
            {
                SetTransmitInterrupt(false);
                drained.Set(nanoseconds, idleAtNanosecond - atLevel * characterNanoseconds);
            }
            else if (Depth == 1)
            {
                SetTransmitInterrupt(true);
            }
        }

        private void SetTransmitInterrupt(bool raised)
        {
            transmitInterrupt = raised;
            UpdateInterrupt();
        }

        private void UpdateInterrupt() => cpu.Core.Nvic.SetLine(irq, (RawInterrupts & mask.Value) != 0);
    }
}
