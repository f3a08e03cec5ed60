using System;
using System.IO;
using System.Numerics;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>Writes the levels of the pads as a value change dump (IEEE 1364, section 18), in nanoseconds since power-on.</summary>
    internal sealed class PinRecorder
    {
        /// <summary>Room for a change of every pin, and then for the closing lines.</summary>
        private const int ReservedBytes = 256;

        private readonly StreamWriter file;
        private readonly long mostBytes;
        private readonly Action<ulong> filled;
        private long bytes;

        // The levels are held back until time moves on, so that a change which is undone within a cycle leaves no trace.
        private ulong heldNanosecond;
        private uint held, written;

        /// <summary>If the file would outgrow its limit, it is closed, and <paramref name="filled"/> gets the time at which it ends.</summary>
        public PinRecorder(string path, long mostBytes, ulong nanosecond, uint levels, Action<ulong> filled)
        {
            file = File.CreateText(path);
            (this.mostBytes, this.filled, heldNanosecond, held, written) = (mostBytes, filled, nanosecond, levels, ~levels & Pins.All);
            WriteLine("$comment Simulated by pqpico, not measured. $end");
            WriteLine("$timescale 1 ns $end");
            WriteLine("$scope module rp2040 $end");
            for (int pin = 0; pin < Pins.Count; pin++)
            {
                WriteLine($"$var wire 1 {CodeOf(pin)} gpio{pin} $end");
            }
            WriteLine("$upscope $end");
            WriteLine("$enddefinitions $end");
        }

        public void Record(ulong nanosecond, uint levels)
        {
            if (nanosecond > heldNanosecond)
            {
                if (bytes + 2 * ReservedBytes > mostBytes)
                {
                    Close(nanosecond);
                    filled(nanosecond);
                    return;
                }
                WriteHeld();
                heldNanosecond = nanosecond;
            }
            held = levels;
        }

        public void Flush() => file.Flush();

        public void Close(ulong nanosecond)
        {
            WriteHeld();
            if (nanosecond > heldNanosecond)
            {
                WriteLine($"#{nanosecond}");
            }
            file.Dispose();
        }

        private static char CodeOf(int pin) => (char)('A' + pin);

        private void WriteHeld()
        {
            if (held != written)
            {
                WriteLine($"#{heldNanosecond}");
            }
            for (uint changed = held ^ written; changed != 0; changed &= changed - 1)
            {
                int pin = BitOperations.TrailingZeroCount(changed);
                WriteLine($"{held >> pin & 1}{CodeOf(pin)}");
            }
            written = held;
        }

        private void WriteLine(string line)
        {
            file.Write(line);
            file.Write('\n');
            bytes += line.Length + 1;
        }
    }
}
