using System;
using System.IO;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>The monitor's commands for what lies outside the chip: a terminal, and the contents of flash.</summary>
    public sealed unsafe partial class Cpu
    {
        internal Observer Observer => observer;

        /// <summary>Joins a <see cref="Terminal"/> to "uart", "usb" or "both". The program is fed the file's bytes.</summary>
        public void ConnectTerminal(string ports, string inputPath) =>
            _ = new Terminal(this, Enum.Parse<Terminal.Ports>(ports, ignoreCase: true), File.ReadAllBytes(inputPath));

        public void SaveFlash(string path) => File.WriteAllBytes(path, new Span<byte>(Chip.Bus.Map.Flash, (int)MemoryMap.FlashBytes).ToArray());
    }
}
