using System;
using System.Collections.Generic;
using System.Linq;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>What the profiler and the constant-time checker share: they follow the calls of chosen functions.</summary>
    internal abstract unsafe class CallInspector : Inspector
    {
        private readonly Brief brief;
        private bool leavesHandler;

        protected CallInspector(Core core, Brief brief)
        {
            this.brief = brief;
            Core = core;
            State = core.State;
            Map = brief.Map;
            Tree = new CallTree(State, Map);
            Tree.Ended += End;
            foreach (uint root in brief.Roots)
            {
                core.Code.Watch(root);
            }
        }

        /// <summary>Raised with the results, as names and JSON, after which they start from nothing.</summary>
        public event Action<(string, object)[]> Reported;

        public CodeMap Map { get; }

        public CallTree Tree { get; }

        protected Core Core { get; }

        protected CoreState* State { get; }

        public override void Arrive(uint pc)
        {
            if (!Tree.IsFollowing && brief.Roots.Contains(pc))
            {
                Tree.Begin(pc);
                Begin();
            }
        }

        public override void After(uint pc, in Instruction instruction)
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

        public override void EnterHandler(uint interruptedPc, uint frame)
        {
            if (Tree.IsFollowing)
            {
                Tree.EnterHandler(interruptedPc);
            }
        }

        public override void LeaveHandler(uint frame) => leavesHandler = Tree.IsFollowing;

        public override void Sleep(ulong cycles)
        {
        }

        public override void Reset() => Tree.End();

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
        public static string Rows(IEnumerable<object[]> rows) =>
            $"[{string.Join(",", (rows ?? Array.Empty<object[]>()).Select(row => $"[{string.Join(",", row)}]"))}]";
    }
}
