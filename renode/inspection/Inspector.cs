using System;
using System.Collections.Generic;
using System.Linq;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// What the profiler and the constant-time checker share: they follow the calls of chosen functions.
    /// An inspector changes nothing that the firmware can see, and no count.
    /// </summary>
    internal abstract unsafe class Inspector
    {
        private readonly Brief brief;
        private bool leavesHandler;

        protected Inspector(Core core, Brief brief)
        {
            this.brief = brief;
            Core = core;
            State = core.State;
            Map = brief.Map;
            Tree = new CallTree(State, core.Counters, Map);
            Tree.Ended += End;
            foreach (uint root in brief.Roots)
            {
                core.Code.Watch(root);
            }
        }

        /// <summary>Raised with the results, as pairs of a name and its JSON. The inspector then starts afresh.</summary>
        public event Action<(string, object)[]>? Reported;

        public CodeMap Map { get; }

        public CallTree Tree { get; }

        protected Core Core { get; }

        protected CoreState* State { get; }

        /// <summary>The core is at an address given to <see cref="CodeCache.Watch"/>.</summary>
        public virtual void Arrive(uint pc)
        {
            if (!Tree.IsFollowing && brief.Roots.Contains(pc))
            {
                Tree.Begin(pc);
                Begin();
            }
        }

        /// <summary>Called when an instruction has been fetched, before it changes any register.</summary>
        public abstract void Before(uint pc, Instruction instruction);

        /// <summary>Called when the interpreter has executed an instruction and advanced the PC.</summary>
        public virtual void After(uint pc, Instruction instruction)
        {
            if (leavesHandler)
            {
                leavesHandler = false;
                Tree.LeaveHandler(pc);
            }
            else
            {
                Tree.Move(pc, State->R[Instruction.Pc], CallTree.TransferOf(instruction));
            }
        }

        /// <summary>The core has stacked its registers at <paramref name="frame"/>, and is at the handler.</summary>
        public virtual void EnterHandler(uint interruptedPc, uint frame, uint entryCycles)
        {
            if (Tree.IsFollowing)
            {
                Tree.EnterHandler(interruptedPc, entryCycles, changesStack: frame != State->R[Instruction.Sp]);
            }
        }

        /// <summary>The current instruction returns from an exception, and unstacks <paramref name="frame"/>.</summary>
        public virtual void LeaveHandler(uint frame) => leavesHandler = Tree.IsFollowing;

        public virtual void Sleep(ulong cycles)
        {
        }

        public void Reset() => Tree.End();

        /// <summary>The program has ended.</summary>
        public void Finish()
        {
            Tree.End();
            if (!brief.ReportsEachCall)
            {
                Report();
            }
        }

        protected abstract void Begin();

        protected virtual void End()
        {
            if (brief.ReportsEachCall)
            {
                Report();
            }
        }

        /// <summary>Gives the inspector's own results, and forgets them.</summary>
        protected abstract (string, object)[] TakeResults();

        private void Report()
        {
            Reported?.Invoke(Tree.Results().Concat(TakeResults()).ToArray());
            Tree.Clear();
        }
    }

    internal static class Json
    {
        public static string Rows(IEnumerable<object[]>? rows) =>
            $"[{string.Join(",", (rows ?? Array.Empty<object[]>()).Select(row => $"[{string.Join(",", row)}]"))}]";
    }
}
