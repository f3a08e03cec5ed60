using System;
using System.IO;
using System.Linq;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// The user's end of UART0 and of a USB cable, for <c>pqpico exec</c>. It reports what the program prints, in order,
    /// and feeds it a file. It works in the chip's time only, so every count repeats.
    /// </summary>
    internal sealed class Terminal
    {
        /// <summary>How long input waits, once UART0 can receive, to see whether the program starts USB too.</summary>
        private const ulong UsbGraceNanoseconds = 10_000_000;
        private const string BootRomIdentity = "2e8a:0003";

        private readonly Cpu cpu;
        private readonly TickCounter nanoseconds;
        private readonly UartReceiver receiver;
        private readonly Alarm nextCharacter;
        private readonly MemoryStream unreported = new();
        private readonly byte[] input;
        private UsbSerial? serial;
        private Ports unreportedPort;

        /// <summary>Both, until one port has been given input.</summary>
        private Ports inputPorts;
        private int taken;
        private bool isConnecting, uartSpoke;

        public Terminal(Cpu cpu, Ports ports, byte[] input)
        {
            (this.cpu, nanoseconds, inputPorts, this.input) = (cpu, cpu.Chip.Timeline.Nanoseconds, ports, input);
            cpu.Peripherals.Survey();
            Uart uart = cpu.Peripherals.Blocks.OfType<Uart>().First();
            (receiver, nextCharacter) = (uart.Receiver, cpu.Chip.Timeline.NewAlarm(FeedUart));
            if (ports != Ports.Usb)
            {
                uart.CharReceived += value => Hear(Ports.Uart, new[] { value });
                receiver.RoomChanged += ScheduleCharacter;
                receiver.Resetting += () =>
                {
                    // A boot loader that reads nothing must not use up the application's input, or choose its port.
                    taken -= Unread;
                    inputPorts = taken == 0 && inputPorts == Ports.Uart ? ports : inputPorts;
                    nextCharacter.Cancel();
                };
            }
            if (ports != Ports.Uart)
            {
                PlugIn(cpu.Peripherals.Blocks.OfType<UsbController>().First());
            }
            cpu.Suspending += Report;
            cpu.Ending += End;
        }

        public enum Ports
        {
            Both,
            Uart,
            Usb,
        }

        /// <summary>The bytes of input that are still in UART0's FIFO.</summary>
        private int Unread => inputPorts == Ports.Uart ? Math.Min(taken, receiver.Level) : 0;

        private bool FeedsUart => inputPorts != Ports.Usb && taken < input.Length && receiver.NanosecondsToTake != 0;

        private void PlugIn(UsbController controller)
        {
            var bus = new UsbBus(cpu.Chip.Timeline, controller);
            var host = new UsbHost(cpu.Chip.Timeline, bus);
            serial = new UsbSerial(host);
            bus.Attached += () => isConnecting = true;
            bus.Detached += () => isConnecting = false;
            host.Failed += reason => GiveUp($"The host could not set up the program's USB device: {reason}");
            serial.Lacking += () => GiveUp(host.Identity == BootRomIdentity
                ? "The chip went into the boot ROM's USB loader"
                : $"The program's USB device ({host.Identity}) has no serial port, so nothing that it sends is shown");
            serial.Heard += data => Hear(Ports.Usb, data);
            serial.Opened += () =>
            {
                isConnecting = false;
                FeedUsb();
            };
            cpu.Ending += bus.Drain;
        }

        private void GiveUp(string warning)
        {
            isConnecting = false;
            cpu.Warn(warning);
        }

        private void FeedUsb()
        {
            if (inputPorts != Ports.Uart && taken < input.Length)
            {
                inputPorts = Ports.Usb;
                int end = Math.Min(input.Length, taken + serial!.PacketBytes);
                serial.Write(input[taken..end], () =>
                {
                    taken = end;
                    FeedUsb();
                });
            }
        }

        private void ScheduleCharacter()
        {
            if (FeedsUart && !nextCharacter.IsSet)
            {
                nextCharacter.Set(nanoseconds, nanoseconds.Now + (inputPorts == Ports.Both ? UsbGraceNanoseconds : receiver.NanosecondsToTake));
            }
        }

        private void FeedUart()
        {
            if (FeedsUart && !(inputPorts == Ports.Both && isConnecting))
            {
                inputPorts = Ports.Uart;
                receiver.Offer(input[taken++]);
                receiver.Admit();
            }
            ScheduleCharacter();
        }

        private void Hear(Ports port, byte[] data)
        {
            if (port != unreportedPort)
            {
                Report();
            }
            (unreportedPort, uartSpoke) = (port, uartSpoke || port == Ports.Uart);
            unreported.Write(data);
        }

        private void Report()
        {
            if (unreported.Length > 0)
            {
                string port = unreportedPort.ToString().ToLowerInvariant();
                cpu.Observer.Report("output", ("port", $"\"{port}\""), ("data", $"\"{Convert.ToHexString(unreported.ToArray())}\""));
                unreported.SetLength(0);
            }
        }

        private void End()
        {
            if (isConnecting && !uartSpoke)
            {
                cpu.Warn("The program stopped before the host had opened its USB port, so what it printed there is lost, as on a board. "
                    + "With the Pico SDK, wait for stdio_usb_connected()");
            }
            if (taken - Unread < input.Length)
            {
                cpu.Warn($"The program took {taken - Unread} of the {input.Length} bytes of input");
            }
        }
    }
}
