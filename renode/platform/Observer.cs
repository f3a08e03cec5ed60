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
        private readonly Core core;
        private readonly HashSet<uint> measured = new();
        private readonly HashSet<uint> entered = new();
        private readonly HashSet<uint> snapshotAt = new();
        private readonly Stack<OpenCall> calls = new();
        private readonly uint[] stackAtEntry = new uint[MemoryMap.SramBytes / 4];
        private StreamWriter? output;

        public Observer(Core core)
        {
            this.core = core;
            core.Arrived += Arrive;
            core.Trapped += cause => Snapshot("trap", cause);
            core.LeftHandler += LeaveHandler;
        }

        /// <summary>True also reports what each call cost the host.</summary>
        public bool TimesCalls { get; set; }

        /// <summary>The stack's lowest address, or 0. If set, each outermost call also reports the deepest word of the stack that it changed.</summary>
        public uint StackBottom { get; set; }

        public void WriteTo(string path) =>
            output = new StreamWriter(new FileStream(path, FileMode.Append, FileAccess.Write, FileShare.ReadWrite)) { AutoFlush = true };

        public void Measure(uint function)
        {
            measured.Add(function);
            core.Code.Watch(function);
        }

        public void SnapshotAt(uint address)
        {
            snapshotAt.Add(address);
            core.Code.Watch(address);
        }

        public void ForgetOpenCalls() => calls.Clear();

        /// <summary>Reports the counters, the registers, and SRAM from the stack pointer upward.</summary>
        public void Snapshot(string kind, string cause)
        {
            uint sp = core.State->R[Instruction.Sp];
            int bytes = MemoryMap.IsSram(sp) ? (int)(MemoryMap.SramBase + MemoryMap.SramBytes - sp) : 0;
            Report(
                kind,
                ("cause", $"\"{cause}\""),
                ("cycles", core.Counters->Cycles),
                ("nanoseconds", core.Timeline.Nanoseconds.Now),
                ("instructions", core.State->Instructions),
                ("exception", core.CurrentException),
                ("entered", $"[{string.Join(",", entered)}]"),
                ("open_calls", $"[{string.Join(",", calls.Select(call => call.Function).Distinct())}]"),
                ("registers", $"[{string.Join(",", new Span<uint>(core.State->R, 16).ToArray())}]"),
                ("stack", $"\"{Convert.ToHexString(new Span<byte>(core.Bus.Map.Locate(sp), bytes))}\""));
        }

        public void Report(string kind, params (string Name, object Json)[] fields) =>
            output?.WriteLine($"{{\"event\":\"{kind}\"{string.Concat(fields.Select(field => $",\"{field.Name}\":{field.Json}"))}}}");

        public void Dispose() => output?.Dispose();

        private void Arrive(uint pc)
        {
            uint sp = core.State->R[Instruction.Sp], returnAddress = core.State->R[Instruction.Lr] & ~1u;

            ForgetAbandonedCalls(pc, sp);

            // Several calls end together when one measured function has jumped to another.
            while (calls.TryPeek(out OpenCall? call) && call.ReturnAddress == pc && call.Sp <= sp)
            {
                Close();
            }

            // A loop that goes back to a function's first instruction is not a new call.
            if (measured.Contains(pc) && !calls.Any(call => (call.Function, call.Sp, call.ReturnAddress) == (pc, sp, returnAddress)))
            {
                if (calls.Count == 0)
                {
                    StackBelow(sp).CopyTo(stackAtEntry);
                }
                calls.Push(new OpenCall(pc, sp, returnAddress, core.CurrentException, *core.State, *core.Counters, TimesCalls ? HostClock.Nanoseconds : 0));
                entered.Add(pc);
                core.State->LowestSp = sp;
                core.Code.Watch(returnAddress);
            }
            if (snapshotAt.Contains(pc))
            {
                Snapshot("arrival", "a watched address");
            }
        }

        /// <summary>A call that longjmp has left never returns, and must not hide the return of its caller.</summary>
        private void ForgetAbandonedCalls(uint pc, uint sp)
        {
            if (calls.Count < 2 || calls.Peek().ReturnAddress == pc || !calls.Any(call => call.ReturnAddress == pc && call.Sp == sp))
            {
                return;
            }
            while (calls.Peek().ReturnAddress != pc && calls.Peek().Sp < sp)
            {
                core.State->LowestSp = Math.Min(core.State->LowestSp, calls.Pop().State.LowestSp);
            }
        }

        private void LeaveHandler(int exception)
        {
            while (calls.TryPeek(out OpenCall? call) && call.Exception == exception)
            {
                Close();
            }
        }

        private void Close()
        {
            OpenCall call = calls.Pop();
            CoreState now = *core.State, then = call.State;
            ChipCounters chipNow = *core.Counters, chipThen = call.Counters;
            if (TimesCalls)
            {
                Report("host_time", ("nanoseconds", HostClock.Nanoseconds - call.HostNanoseconds));
            }
            if (StackBottom != 0 && calls.Count == 0)
            {
                Report("stack_written", ("bytes", WrittenBytesBelow(call.Sp)));
            }
            Report(
                "call",
                ("function", call.Function),
                ("cycles", chipNow.Cycles - chipThen.Cycles),
                ("instructions", now.Instructions - then.Instructions),
                ("multiplies", now.Multiplies - then.Multiplies),
                ("xip_accesses", chipNow.FlashAccesses - chipThen.FlashAccesses),
                ("xip_misses", chipNow.FlashMisses - chipThen.FlashMisses),
                ("xip_stall_cycles", chipNow.FlashStallCycles - chipThen.FlashStallCycles),
                ("xip_clock_wait_cycles", chipNow.FlashClockWaitCycles - chipThen.FlashClockWaitCycles),
                ("rom_instructions", now.RomInstructions - then.RomInstructions),
                ("divisions", now.Divisions - then.Divisions),
                ("stack_bytes", call.Sp - now.LowestSp));
            core.State->LowestSp = Math.Min(now.LowestSp, then.LowestSp);
        }

        private Span<uint> StackBelow(uint sp) =>
            MemoryMap.IsSram(StackBottom) && MemoryMap.IsSram(sp) && sp > StackBottom
                ? new Span<uint>(core.Bus.Map.Locate(StackBottom), (int)(sp - StackBottom) / 4)
                : Span<uint>.Empty;

        private int WrittenBytesBelow(uint sp)
        {
            Span<uint> stack = StackBelow(sp);
            int unchanged = 0;
            while (unchanged < stack.Length && stack[unchanged] == stackAtEntry[unchanged])
            {
                unchanged++;
            }
            return 4 * (stack.Length - unchanged);
        }

        private sealed record OpenCall(
            uint Function, uint Sp, uint ReturnAddress, int Exception, CoreState State, ChipCounters Counters, long HostNanoseconds);
    }
}
