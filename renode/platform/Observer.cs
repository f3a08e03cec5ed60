using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// Tells the host what real silicon cannot: the cost of each call of a function, and the state at a
    /// fault. It writes one JSON object on each line, and changes nothing that the firmware can see.
    /// </summary>
    internal sealed unsafe class Observer : IDisposable
    {
        private readonly Chip chip;
        private readonly HashSet<uint> snapshotAt = new();
        private StreamWriter? output;

        public Observer(Chip chip)
        {
            this.chip = chip;
            Calls = new CallMeter(chip, Report);
            foreach (Core core in chip.Cores)
            {
                core.Trapped += cause => Snapshot(core, "trap", cause);
                core.Arrived += pc =>
                {
                    if (snapshotAt.Contains(pc))
                    {
                        Snapshot(core, "arrival", "a watched address");
                    }
                };
            }
        }

        public delegate void Reporter(string kind, params (string Name, object Json)[] fields);

        public CallMeter Calls { get; }

        public void WriteTo(string path) =>
            output = new StreamWriter(new FileStream(path, FileMode.Append, FileAccess.Write, FileShare.ReadWrite)) { AutoFlush = true };

        public void SnapshotAt(uint address)
        {
            snapshotAt.Add(address);
            chip.Core.Watch(address);
        }

        /// <summary>Reports the counters, a core's registers, and SRAM from its stack pointer upward.</summary>
        public void Snapshot(Core core, string kind, string cause)
        {
            uint sp = core.State->R[Instruction.Sp];
            int bytes = MemoryMap.IsSram(sp) ? (int)(MemoryMap.SramBase + MemoryMap.SramBytes - sp) : 0;
            Report(
                kind,
                ("cause", $"\"{cause}\""),
                ("core", core.Number),
                ("cycles", core.Counters->Cycles),
                ("nanoseconds", core.Timeline.Nanoseconds.Now),
                ("instructions", core.State->Instructions),
                ("exception", core.CurrentException),
                ("entered", $"[{string.Join(",", Calls.Entered)}]"),
                ("open_calls", $"[{string.Join(",", Calls.OpenFunctions)}]"),
                ("main_stacks", $"[{string.Join(",", chip.Cores.Select(each => $"[{each.MainStackTop},{each.LowestMainSp}]"))}]"),
                ("registers", $"[{string.Join(",", new Span<uint>(core.State->R, 16).ToArray())}]"),
                ("stack", $"\"{Convert.ToHexString(new Span<byte>(core.Bus.Map.Locate(sp), bytes))}\""));
        }

        public void Report(string kind, params (string Name, object Json)[] fields) =>
            output?.WriteLine($"{{\"event\":\"{kind}\"{string.Concat(fields.Select(field => $",\"{field.Name}\":{field.Json}"))}}}");

        public void Dispose() => output?.Dispose();
    }
}
