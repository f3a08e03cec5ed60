using System;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// How the USB controller uses the control words and buffers in its memory (datasheet 4.1.2.5 and 4.1.2.6). An endpoint's
    /// index is twice its number, plus one for the OUT direction. That is also its bit in each register that has a bit for each.
    /// </summary>
    internal sealed class UsbEndpoints
    {
        // An endpoint's control word.
        private const uint Enable = 1u << 31, DoubleBuffered = 1 << 30, InterruptPerBuffer = 1 << 29, InterruptPerTwo = 1 << 28;
        private const uint InterruptOnStall = 1 << 17, InterruptOnNak = 1 << 16, BufferAddress = 0xFFC0;

        // A buffer's control halfword. Only the first buffer's has ResetSelector and Stall.
        private const uint Full = 1 << 15, Last = 1 << 14, Data1 = 1 << 13, ResetSelector = 1 << 12, Stall = 1 << 11, Available = 1 << 10, Length = 0x3FF;

        private const uint BufferControls = 0x80, BufferBytes = 64;

        private readonly UsbMemory memory;
        private readonly Register engine, aborts, stallArms;

        // A bit for each endpoint: the buffer that it uses next, and whether both of its buffers are waiting for firmware.
        private uint selectors, bothDone;

        public UsbEndpoints(UsbMemory memory, Register engine, Register aborts, Register stallArms) =>
            (this.memory, this.engine, this.aborts, this.stallArms) = (memory, engine, aborts, stallArms);

        /// <summary>BUFF_STATUS.</summary>
        public uint Done { get; private set; }

        /// <summary>BUFF_CPU_SHOULD_HANDLE.</summary>
        public uint ToHandle { get; private set; }

        /// <summary>EP_STATUS_STALL_NAK.</summary>
        public uint Refusals { get; set; }

        public static int IndexOf(UsbToken token) => 2 * token.Endpoint + (token.Kind == UsbTokenKind.In ? 0 : 1);

        public void Reset() => selectors = bothDone = Done = ToHandle = Refusals = 0;

        /// <summary>Where both buffers were done, the bit stays set, for the second.</summary>
        public void ClearDone(uint bits)
        {
            uint again = bits & bothDone;
            (Done, ToHandle, bothDone) = (Done & ~bits | again, ToHandle ^ again, bothDone & ~again);
        }

        public UsbHandshake Answer(int index)
        {
            uint bit = 1u << index, control = ControlOf(index);
            if ((control & Enable) == 0)
            {
                return UsbHandshake.NotReady;
            }
            UsbHandshake answer =
                (aborts.Value & bit) != 0 ? UsbHandshake.NotReady
                : (BufferControl(index, 0) & Stall) != 0 && (index > 1 || (stallArms.Value & bit) != 0) ? UsbHandshake.Stall
                : (BufferControl(index, Selected(index)) & (Available | Full)) == (index % 2 == 0 ? Available | Full : Available) ? UsbHandshake.Ready
                : UsbHandshake.NotReady;
            if (answer != UsbHandshake.Ready && (control & (answer == UsbHandshake.Stall ? InterruptOnStall : InterruptOnNak)) != 0)
            {
                Refusals |= bit;
            }
            return answer;
        }

        /// <summary>The packet in the buffer that an IN endpoint uses next.</summary>
        public UsbPacket Peek(int index) =>
            new(Buffer(index, (int)(BufferControl(index, Selected(index)) & Length)).ToArray(), ExpectsData1(index));

        public bool ExpectsData1(int index) => (BufferControl(index, Selected(index)) & Data1) != 0;

        /// <summary>Hands a buffer back to firmware. Returns true if firmware had marked it as the last of a transfer.</summary>
        public bool Complete(int index, byte[] data)
        {
            uint bit = 1u << index, control = ControlOf(index), buffer = Selected(index);
            uint status = BufferControl(index, buffer) & (Last | Data1) | (uint)data.Length;
            if (index % 2 == 1)
            {
                data.CopyTo(Buffer(index, data.Length));
                status |= Full;
            }
            BitConverter.TryWriteBytes(memory.Contents.AsSpan((int)OffsetOf(index, buffer)), (ushort)status);

            bool isDouble = (control & DoubleBuffered) != 0;
            selectors = isDouble && buffer == 0 ? selectors | bit : selectors & ~bit;
            if ((control & InterruptPerBuffer) != 0 && isDouble && (Done & bit) != 0)
            {
                bothDone |= bit;
            }
            else if ((control & InterruptPerBuffer) != 0 || (control & InterruptPerTwo) != 0 && buffer == 1)
            {
                (Done, ToHandle) = (Done | bit, ToHandle & ~bit | buffer << index);
            }
            return (status & Last) != 0;
        }

        private static uint OffsetOf(int index, uint buffer) => BufferControls + 4 * (uint)index + 2 * buffer;

        private uint BufferControl(int index, uint buffer) => memory.Read(OffsetOf(index, buffer), 2);

        /// <summary>Endpoint 0 has no control word: its buffer is fixed, and SIE_CTRL has its settings.</summary>
        private uint ControlOf(int index)
        {
            return index > 1 ? memory.Read(4 * (uint)index, 4)
                : Enable | UsbMemory.ControlBytes | From("EP0_DOUBLE_BUF", DoubleBuffered) | From("EP0_INT_1BUF", InterruptPerBuffer)
                    | From("EP0_INT_2BUF", InterruptPerTwo) | From("EP0_INT_STALL", InterruptOnStall) | From("EP0_INT_NAK", InterruptOnNak);

            uint From(string field, uint bit) => engine.Has(field) ? bit : 0;
        }

        private uint Selected(int index) =>
            (ControlOf(index) & DoubleBuffered) == 0 || (BufferControl(index, 0) & ResetSelector) != 0 ? 0 : selectors >> index & 1;

        private Span<byte> Buffer(int index, int bytes)
        {
            uint start = (ControlOf(index) & BufferAddress) + Selected(index) * BufferBytes;
            return start + bytes <= UsbMemory.Bytes
                ? memory.Contents.AsSpan((int)start, bytes)
                : throw new SimulationStopped($"a buffer of USB endpoint {index / 2} lies outside the controller's memory");
        }
    }
}
