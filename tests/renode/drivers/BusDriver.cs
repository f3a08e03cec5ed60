using System;
using System.IO;
using System.Linq;
using System.Text.Json;
using System.Threading;
using Microsoft.Win32.SafeHandles;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// Drives the peripherals with no firmware, for tests/renode/chip.py. It is compiled with the model and loaded into Renode,
    /// whose machine is never started. In: a command a line. Out: a JSON value a line.
    /// </summary>
    public static unsafe class BusDriver
    {
        /// <summary>The monitor command <c>cpu ServeTests</c>.</summary>
        public static void ServeTests(this Cpu cpu, int descriptor)
        {
            var stream = new FileStream(new SafeFileHandle((IntPtr)descriptor, ownsHandle: false), FileAccess.ReadWrite, bufferSize: 0);
            new Thread(() => Serve(cpu, new StreamReader(stream), new StreamWriter(stream) { AutoFlush = true })) { IsBackground = true }.Start();
        }

        private static void Serve(Cpu cpu, StreamReader commands, StreamWriter replies)
        {
            cpu.Peripherals.Survey();
            Uart uart = cpu.Peripherals.Blocks.OfType<Uart>().First();
            var heard = new MemoryStream();
            uart.CharReceived += heard.WriteByte;
            while (commands.ReadLine()?.Split(' ') is string[] words)
            {
                object reply;
                try
                {
                    reply = new { value = Perform(cpu, uart, heard, words[0], Array.ConvertAll(words[1..], uint.Parse)) };
                }
                catch (Exception error)
                {
                    reply = new { error = error.GetType().Name, message = error is SimulationStopped or Fault ? error.Message : error.ToString() };
                }
                replies.WriteLine(JsonSerializer.Serialize(reply));
            }
        }

        private static object? Perform(Cpu cpu, Uart uart, MemoryStream heard, string command, uint[] numbers)
        {
            Core core = cpu.Core;
            core.Memory.IsPrepaid = !cpu.Chip.Dma.IsIdle; // no time may pass unless the DMA gets its turns
            switch (command)
            {
                case "wire": cpu.Peripherals.Blocks.OfType<UserPins>().First().Wire((int)numbers[0], (int)numbers[1]); return null;
                case "unwire": cpu.Peripherals.Blocks.OfType<UserPins>().First().Pins.Wires.Clear(); return null;
                case "sample": return Sample(cpu, uart, heard, numbers);
                case "reset": cpu.ResetChip(); HoldCores(cpu.Chip); heard.SetLength(0); return null;
                case "read": return core.Memory.Read(numbers[0], 4);
                case "write": core.Memory.Write(numbers[0], 4, numbers[1]); return null;
                case "wait": Wait(cpu.Chip, numbers[0]); return null;
                case "cycles": return cpu.Cycles;
                case "type": Array.ForEach(numbers, value => uart.WriteChar((byte)value)); return null;
                case "heard": return Convert.ToHexString(heard.ToArray());
                case "usb-line": UsbOf(cpu).Line = (UsbLineState)numbers[0]; return null;
                case "usb-token": return Transact(UsbOf(cpu), numbers);
                case "requests": return cpu.Chip.Requests.TransfersReady((int)numbers[0]);
                case "declarations": return Declarations(cpu);
                default: throw new ArgumentException(command);
            }
        }

        private static IUsbDevice UsbOf(Cpu cpu) => cpu.Peripherals.Blocks.OfType<UsbController>().First();

        /// <summary>The numbers are a token's kind, address and endpoint, and then the PID and bytes of any packet after it.</summary>
        private static object Transact(IUsbDevice device, uint[] numbers)
        {
            var token = new UsbToken((UsbTokenKind)numbers[0], numbers[1], (int)numbers[2]);
            if (device.Answer(token) is var answer and not UsbHandshake.Ready)
            {
                return answer.ToString();
            }
            UsbPacket packet = token.Kind == UsbTokenKind.In ? device.Peek(token) : new(Array.ConvertAll(numbers[4..], value => (byte)value), numbers[3] == 1);
            device.Complete(token, packet);
            return $"DATA{(packet.IsData1 ? 1 : 0)} {System.Text.Encoding.ASCII.GetString(packet.Data)}";
        }

        /// <summary>Time passes, alarms ring and the DMA works, but the cores execute nothing.</summary>
        private static void Wait(Chip chip, uint cycles)
        {
            ulong end = chip.Counters->Cycles + cycles;
            for (chip.LetOthersFinish(end); chip.Timeline.NextAlarmCycle <= end; chip.LetOthersFinish(end))
            {
                chip.Counters->Cycles = Math.Max(chip.Counters->Cycles, chip.Timeline.NextAlarmCycle);
                chip.Timeline.RingNextAlarm();
                HoldCores(chip);
            }
            chip.Counters->Cycles = Math.Max(chip.Counters->Cycles, end);
        }

        private static void HoldCores(Chip chip) => Array.ForEach(Array.FindAll(chip.Cores, core => !core.IsIdle), core => core.HoldInReset());

        /// <summary>In: a count of rows, the cycles from one to the next, and the addresses to read for each. The reads take no time.</summary>
        private static uint[][] Sample(Cpu cpu, Uart uart, MemoryStream heard, uint[] numbers) => Enumerable.Range(0, (int)numbers[0]).Select(_ =>
        {
            Perform(cpu, uart, heard, "wait", numbers[1..2]);
            return Array.ConvertAll(numbers[2..], address => cpu.Peripherals.Read(address, 4));
        }).ToArray();

        private static object Declarations(Cpu cpu) => cpu.Peripherals.Blocks
            .Select(block => (block.Title, block.Registers))
            .Append((Title: "PPB", new SystemControlSpace(cpu.Core).Registers))
            .ToDictionary(block => block.Title, block => block.Registers.All.ToDictionary(register => register.Name, Describe));

        private static object? Describe(Register register) => register.LackedFeature != null ? null : register.Fields.ToDictionary(
            field => field.Name, field => new { mask = field.Mask, treatment = field.Treatment.ToString().ToLowerInvariant(), reason = field.Reason });
    }
}
