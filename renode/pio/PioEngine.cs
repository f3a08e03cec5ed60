using System;
using System.Linq;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>Runs the four state machines of one PIO, and holds what they share: the program, the IRQ flags and the pins' outputs.</summary>
    internal sealed class PioEngine : PinUser
    {
        public const int MachineCount = 4, MemoryWords = 32;

        private readonly Action<int> requestRose;
        private readonly Action statusChanged;
        private uint levels, directions, flagsToSet, flagsToClear;
        private bool hasStickyMachine, hasMovedWord;

        /// <summary>The cycle after a step, in which a sticky machine takes back the pins that another write took from it.</summary>
        private ulong stickyCycle = Never;

        /// <summary>The first callback gets a DMA request's number within the block. The second follows any change of a FIFO or a flag.</summary>
        public PioEngine(Pins pins, string title, PinFunction function, Action<int> requestRose, Action statusChanged) : base(pins, function)
        {
            (Title, this.requestRose, this.statusChanged) = (title, requestRose, statusChanged);
            Machines = Enumerable.Range(0, MachineCount).Select(number => new StateMachine(this, pins, number)).ToArray();
        }

        public string Title { get; }

        public StateMachine[] Machines { get; }

        public PioInstruction[] Memory { get; } = new PioInstruction[MemoryWords];

        /// <summary>The IRQ flags. A machine sees another's change in the next cycle.</summary>
        public uint Flags { get; private set; }

        /// <summary>The bits of FDEBUG.</summary>
        public uint FifoErrors { get; set; }

        public uint Bypassed { get; set; }

        public uint Inputs => Pins.Read(Bypassed);

        public override ulong SignalCycle
        {
            get
            {
                ulong cycle = Never;
                foreach (StateMachine machine in Machines)
                {
                    cycle = Math.Min(cycle, machine.SignalCycle);
                }
                return cycle;
            }
        }

        private ulong NextCycle => Math.Min(Math.Min(Math.Min(Machines[0].Due, Machines[1].Due), Math.Min(Machines[2].Due, Machines[3].Due)), stickyCycle);

        public void Reset()
        {
            Array.Clear(Memory);
            Array.ForEach(Machines, machine => machine.Reset());
            (Flags, flagsToSet, flagsToClear, FifoErrors, Bypassed, levels, directions) = (0, 0, 0, 0, 0, 0, 0);
            Pins.Drive(this, 0, 0);
        }

        /// <summary>Call it after anything has changed from outside.</summary>
        public void Schedule(bool signals) => (Signals, Due) = (signals, NextCycle);

        /// <summary>Call it after a change of the program, or of where a machine is in it or how it is set up.</summary>
        public void Reconfigure()
        {
            Wake();
            (Watched, hasStickyMachine) = (0, false);
            foreach (StateMachine machine in Machines)
            {
                Watched |= machine.LookAhead() & Pins.All;
                hasStickyMachine |= machine.IsSticky;
            }
        }

        public void Wake() => Array.ForEach(Machines, machine => machine.Wake());

        public void Force(StateMachine machine, PioInstruction instruction)
        {
            if (machine.HasUntriedForced)
            {
                Pins.RunUntil(Pins.Now + 1); // another master's slow access has put the pins' time ahead of the writer's
            }
            machine.Force(instruction);
            Reconfigure();
        }

        public void SetFlags(uint flags)
        {
            if (flags != Flags)
            {
                Flags = flags;
                Array.ForEach(Machines, machine => machine.WakeIfStalled());
            }
        }

        public void ChangeFlags(uint set, uint clear) => (flagsToSet, flagsToClear) = (flagsToSet | set, flagsToClear | clear);

        public void Write(in PinWrite write)
        {
            ref uint bits = ref write.IsOfDirections ? ref directions : ref levels;
            bits = bits & ~write.Mask | write.Bits;
        }

        /// <summary>For a machine that has taken a word from a FIFO, or added one.</summary>
        public void NoteMovedWord(int request)
        {
            hasMovedWord = true;
            requestRose(request);
        }

        public override void Notice()
        {
            Array.ForEach(Machines, machine => machine.WakeIfStalled());
            Due = NextCycle;
        }

        public override void Step()
        {
            do
            {
                RunCycle(Pins.Now);
                Due = NextCycle;
            }
            while (Pins.TryAdvance(Due));
        }

        // Datasheet 3.5.6.1: of the machines that write a pin in one cycle, the highest-numbered wins. So they run in that order.
        private void RunCycle(ulong cycle)
        {
            stickyCycle = Never;
            foreach (StateMachine machine in Machines)
            {
                if (machine.Due <= cycle)
                {
                    machine.Step(cycle);
                    stickyCycle = hasStickyMachine ? cycle + 1 : Never;
                }
                else if (hasStickyMachine)
                {
                    machine.WritePins();
                }
            }
            Pins.Drive(this, levels, directions);
            if (hasMovedWord || (flagsToSet | flagsToClear) != 0)
            {
                SetFlags(Flags & ~flagsToClear | flagsToSet);
                (hasMovedWord, flagsToSet, flagsToClear) = (false, 0, 0);
                statusChanged();
            }
        }
    }
}
