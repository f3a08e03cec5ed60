using System.IO;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>Saves what a UART sends, up to a size.</summary>
    internal sealed class OutputFile
    {
        private readonly FileStream file;
        private long bytes;

        public OutputFile(Cpu cpu, Uart uart, string path, long mostBytes)
        {
            file = new FileStream(path, FileMode.Create, FileAccess.Write, FileShare.Read);
            cpu.Suspending += file.Flush;
            uart.CharReceived += value =>
            {
                if (++bytes <= mostBytes)
                {
                    file.WriteByte(value);
                }
                else if (bytes == mostBytes + 1)
                {
                    cpu.Warn($"The file of {uart.Title}'s output has reached its limit of {mostBytes} bytes, and lacks the rest");
                }
            };
        }
    }
}
