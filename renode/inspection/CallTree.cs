using System;
using System.Collections.Generic;
using System.Linq;

namespace Antmicro.Renode.Peripherals.RP2040
{
    internal enum Transfer
    {
        /// <summary>A direct branch, or running on into the next function.</summary>
        Plain,
        Link,
        Indirect,
    }

    /// <summary>
    /// Follows calls and returns, and charges each cycle to one context: a function, as reached by
    /// one chain of calls. Whatever the code does with LR and the stack, the innermost context is
    /// that of the function that holds the PC, so the contexts' cycles always add up.
    /// </summary>
    internal sealed unsafe class CallTree
    {
        // These bound the memory. Beyond MostContexts, new contexts lose their callers; beyond MostFrames, calls count as jumps.
        private const int MostContexts = 1 << 16;
        private const int MostFrames = 1 << 16;

        private const uint NoReturnAddress = 1;

        private readonly ChipCounters* counters;
        private readonly CodeMap map;
        private readonly List<Context> contexts = new();
        private readonly Dictionary<(int Parent, uint Caller, int Symbol), Context> known = new();
        private readonly Frame[] frames = new Frame[MostFrames];
        private CoreState* state;
        private int depth;
        private int stackChanges;
        private ulong settledCycles, settledInstructions, unsettledStallCycles;
        private uint deepestBytes;
        private (int Symbol, uint Bytes)[]? deepest;

        public CallTree(CoreState* state, ChipCounters* counters, CodeMap map)
        {
            this.state = state;
            this.counters = counters;
            this.map = map;
            Clear();
        }

        /// <summary>Raised when the call that <see cref="Begin"/> began has returned.</summary>
        public event Action? Ended;

        private enum Entry
        {
            Call,
            Tail,
            Exception,
        }

        public bool IsFollowing => depth > 0;

        public int CurrentContext => frames[depth - 1].Context.Number;

        private uint Sp => state->R[Instruction.Sp];

        private int FirstTaskSwitch => Array.FindIndex(frames, 0, depth, frame => frame.TaskFrame != 0);

        public static Transfer TransferOf(Instruction i) => i.Definition.Flow switch
        {
            Flow.Next or Flow.ConditionalBranch or Flow.Branch => Transfer.Plain,
            Flow.Call or Flow.IndirectCall => Transfer.Link,
            Flow.IndirectBranch => Transfer.Indirect,
        };

        public void Clear()
        {
            contexts.Clear();
            known.Clear();
            contexts.Add(new Context(0, -1, 0, -1));
            (deepestBytes, deepest) = (0, null);
        }

        /// <summary>The core is at the first instruction of a function.</summary>
        public void Begin(uint pc)
        {
            (settledCycles, settledInstructions, unsettledStallCycles) = (counters->Cycles, state->Instructions, 0);
            Push(0, pc, state->R[Instruction.Lr] & ~1u, Entry.Call);
        }

        public void Stall(ulong cycles) => unsettledStallCycles += cycles;

        /// <summary>Reports that an instruction, already counted, has moved the PC. Callers may skip this only for a plain move within a function.</summary>
        public void Move(uint from, uint to, Transfer how)
        {
            if (how == Transfer.Indirect && depth > 0)
            {
                ReturnTo(to);
            }
            if (depth == 0)
            {
                return;
            }
            int symbol = map.At(to).Symbol;
            bool elsewhere = symbol != frames[depth - 1].Context.Symbol;

            // In a large function, GCC uses BL as a long branch. That never leads to the function's start.
            if (how == Transfer.Link && (elsewhere || to == map.StartOf(symbol)) && depth < MostFrames / 2)
            {
                Settle();
                Push(from, to, state->R[Instruction.Lr] & ~1u, Entry.Call);
            }
            else if (elsewhere)
            {
                JumpInto(symbol, from, to);
            }
        }

        /// <summary>Enters an exception handler, which is charged for the cycles of the entry.</summary>
        public void EnterHandler(uint interruptedPc, uint entryCycles, uint stackedFrame)
        {
            Settle(heldBackCycles: entryCycles);
            Push(interruptedPc, state->R[Instruction.Pc], NoReturnAddress, Entry.Exception);
            if (stackedFrame != Sp)
            {
                frames[depth - 1].TaskFrame = stackedFrame;
                stackChanges++;
            }
        }

        /// <summary>
        /// If an RTOS resumes another task than the one that is being followed, that task's code counts as called by
        /// the handler that switched away. So all that is not the call's own work lies below a handler in the tree.
        /// </summary>
        public void LeaveHandler(uint from, uint unstackedFrame)
        {
            int handler = Math.Max(0, Array.FindLastIndex(frames, depth - 1, depth, frame => frame.Entry == Entry.Exception));
            bool switchesTask = frames[handler].TaskFrame != 0 && frames[handler].TaskFrame != unstackedFrame;
            Unwind(Awaits(unstackedFrame) ? FirstTaskSwitch : switchesTask ? FirstTaskSwitch + 1 : handler);
            Move(from, state->R[Instruction.Pc], Transfer.Plain);
        }

        /// <summary>True if the call that is being followed was interrupted with its registers in this frame of a task's stack.</summary>
        public bool Awaits(uint frame) => stackChanges > 0 && frames[FirstTaskSwitch].TaskFrame == frame;

        /// <summary>Goes on with another core's registers and counters.</summary>
        public void MoveTo(CoreState* other)
        {
            settledInstructions += other->Instructions - state->Instructions;
            state = other;
        }

        /// <summary>Closes the calls that are still open when the program ends.</summary>
        public void End()
        {
            if (depth > 0)
            {
                Unwind(0);
            }
        }

        public IEnumerable<(string, object)> Results()
        {
            yield return ("contexts", Json.Rows(contexts.Skip(1).Select(context => new object[]
            {
                context.Parent, context.Caller, context.Symbol, context.Calls,
                context.Cycles, context.Instructions, context.StallCycles,
            })));
            yield return ("lost_callers", contexts.Count >= MostContexts ? "true" : "false");
            yield return ("deepest", Json.Rows(deepest?.Select(frame => new object[] { frame.Symbol, frame.Bytes })));
        }

        private void ReturnTo(uint address)
        {
            for (int index = depth - 1; index >= 0 && frames[index].Entry != Entry.Exception; index--)
            {
                if (frames[index].ReturnAddress == address && frames[index].Sp <= Sp)
                {
                    Unwind(index);
                    return;
                }
            }
        }

        /// <summary>
        /// A jump to a function's start is a tail call. A jump into the middle of a caller counts as a return,
        /// as in longjmp or libgcc's helpers for switch. A cycle of tail calls does not deepen the tree.
        /// </summary>
        private void JumpInto(int symbol, uint from, uint to)
        {
            bool atStart = to == map.StartOf(symbol);
            for (int index = depth - 1; index >= 0; index--)
            {
                if (frames[index].Context.Symbol == symbol)
                {
                    Unwind(index + 1);
                    frames[index].Context.Calls += atStart ? 1u : 0;
                    return;
                }
                if (frames[index].Entry == Entry.Exception || atStart && frames[index].Entry == Entry.Call)
                {
                    break;
                }
            }
            Settle();
            Push(from, to, NoReturnAddress, Entry.Tail);
        }

        private void Push(uint from, uint to, uint returnAddress, Entry entry)
        {
            Context context = Callee(depth > 0 ? frames[depth - 1].Context : contexts[0], from, map.At(to).Symbol);
            context.Calls++;
            frames[depth++] = new Frame { Context = context, ReturnAddress = returnAddress, Sp = Sp, Entry = entry };
        }

        private Context Callee(Context parent, uint from, int symbol)
        {
            if (parent.Symbol == symbol)
            {
                return parent; // otherwise each path through a recursion would be a context
            }
            ref int last = ref map.At(from).LastContext;
            Context? callee = contexts[last < contexts.Count ? last : 0];
            if (callee.Parent == parent.Number && callee.Symbol == symbol && callee.Caller == from)
            {
                return callee;
            }
            var key = (Parent: parent.Number, Caller: from, symbol);
            if (contexts.Count >= MostContexts && !known.ContainsKey(key))
            {
                key = (0, 0, symbol);
            }
            if (!known.TryGetValue(key, out callee))
            {
                contexts.Add(known[key] = callee = new Context(contexts.Count, key.Parent, key.Caller, symbol));
            }
            last = callee.Number;
            return callee;
        }

        private void Unwind(int toDepth)
        {
            Settle();
            while (depth > toDepth)
            {
                stackChanges -= frames[--depth].TaskFrame != 0 ? 1 : 0;
            }
            if (depth == 0)
            {
                Ended?.Invoke();
            }
        }

        /// <summary>Charges the innermost context with all that has been counted since the last call of this method.</summary>
        private void Settle(ulong heldBackCycles = 0)
        {
            Context context = frames[depth - 1].Context;
            ulong cycles = Math.Max(counters->Cycles - heldBackCycles, settledCycles) - settledCycles; // another master may be a little behind
            context.Cycles += cycles;
            context.StallCycles += unsettledStallCycles;
            context.Instructions += state->Instructions - settledInstructions;
            (settledCycles, settledInstructions, unsettledStallCycles) = (settledCycles + cycles, state->Instructions, 0);

            // A handler runs on the main stack, so it adds nothing to the stack use of a function on the process stack.
            if (stackChanges == 0 && (deepest == null || frames[0].Sp - state->LowestSp > deepestBytes))
            {
                NoteDeepest();
            }
        }

        private void NoteDeepest()
        {
            deepestBytes = frames[0].Sp - state->LowestSp;
            deepest = new (int, uint)[depth];
            for (int index = 0; index < depth; index++)
            {
                uint bottom = index + 1 < depth ? frames[index + 1].Sp : state->LowestSp;
                deepest[index] = (frames[index].Context.Symbol, frames[index].Sp - Math.Min(bottom, frames[index].Sp));
            }
        }

        private struct Frame
        {
            public Context Context;
            public uint ReturnAddress;
            public uint Sp;
            public Entry Entry;

            /// <summary>For a handler that interrupted code on the process stack: where that code's registers are. Otherwise 0.</summary>
            public uint TaskFrame;
        }

        private sealed class Context
        {
            public readonly int Number, Parent, Symbol;

            /// <summary>The address of the instruction that made the call.</summary>
            public readonly uint Caller;

            public ulong Calls, Cycles, Instructions, StallCycles;

            public Context(int number, int parent, uint caller, int symbol) =>
                (Number, Parent, Caller, Symbol) = (number, parent, caller, symbol);
        }
    }
}
