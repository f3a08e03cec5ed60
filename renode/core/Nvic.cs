using System;
using System.Numerics;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>Which exceptions are pending and active, and which runs next (manual B1.5.4, B3.4).</summary>
    internal sealed class Nvic
    {
        public const int Nmi = 2;
        public const int HardFault = 3;
        public const int SvCall = 11;
        public const int PendSv = 14;
        public const int SysTick = 15;
        public const int FirstIrq = 16;

        private const int ThreadPriority = 256;
        private const ulong SystemExceptions = (1 << FirstIrq) - 1;

        private readonly int[] priorities = new int[FirstIrq + 32];
        private ulong pending;
        private ulong active;
        private uint lines;
        private uint nmiMask;

        public uint EnabledIrqs { get; set; }

        public uint PendingIrqs => (uint)(pending >> FirstIrq);

        /// <summary>The event register that WFE waits on.</summary>
        public bool Event { get; set; }

        public bool SendsEventOnPend { get; set; }

        public bool SleepsDeeply { get; set; }

        /// <summary>The interrupt lines that also drive NMI (RP2040 datasheet 2.3.2).</summary>
        public uint NmiMask
        {
            get => nmiMask;
            set => Drive(lines, value);
        }

        /// <summary>The most urgent exception that is pending and enabled, or 0.</summary>
        public int MostUrgent => MostUrgentOf(pending & (SystemExceptions | (ulong)EnabledIrqs << FirstIrq));

        public bool HasEnabledPending => (pending & (SystemExceptions | (ulong)EnabledIrqs << FirstIrq)) != 0;

        /// <summary>True if some interrupt line could wake the core.</summary>
        public bool Listens => (EnabledIrqs | nmiMask) != 0 || SendsEventOnPend;

        public void Reset()
        {
            Array.Clear(priorities);
            (priorities[Nmi], priorities[HardFault]) = (-2, -1);
            (pending, active, EnabledIrqs) = ((ulong)lines << FirstIrq, 0, 0);
            Event = SendsEventOnPend = SleepsDeeply = false;
        }

        public int GetPriority(int number) => priorities[number];

        public void SetPriority(int number, uint value) => priorities[number] = (int)(value & 0xC0);

        public bool IsPending(int number) => (pending >> number & 1) != 0;

        /// <summary>Takes the levels of the interrupt lines, a bit for each.</summary>
        public void SetLines(uint levels) => Drive(levels, nmiMask);

        public void Pend(int number) => PendAll(1ul << number);

        public void PendAll(ulong exceptions)
        {
            Event |= SendsEventOnPend && (exceptions & ~pending) != 0;
            pending |= exceptions;
        }

        public void UnpendAll(ulong exceptions)
        {
            pending &= ~exceptions;
            SampleLines();
        }

        public void Activate(int number)
        {
            pending &= ~(1ul << number);
            active |= 1ul << number;
            Event = true;
        }

        public void Deactivate(int number)
        {
            active &= ~(1ul << number);
            Event = true;
            SampleLines();
        }

        public bool Preempts(int number, bool primask)
        {
            int current = active == 0 ? ThreadPriority : priorities[MostUrgentOf(active)];
            return priorities[number] < (primask ? Math.Min(current, 0) : current);
        }

        /// <summary>The exception to take now, or 0.</summary>
        public int NextException(bool primask)
        {
            int number = HasEnabledPending ? MostUrgent : 0;
            return number != 0 && Preempts(number, primask) ? number : 0;
        }

        private int MostUrgentOf(ulong exceptions)
        {
            int best = 0;
            for (; exceptions != 0; exceptions &= exceptions - 1)
            {
                int number = BitOperations.TrailingZeroCount(exceptions);
                if (best == 0 || priorities[number] < priorities[best])
                {
                    best = number;
                }
            }
            return best;
        }

        private void Drive(uint newLines, uint newNmiMask)
        {
            if ((lines & nmiMask) == 0 && (newLines & newNmiMask) != 0)
            {
                Pend(Nmi);
            }
            PendAll((ulong)(newLines & ~lines) << FirstIrq);
            (lines, nmiMask) = (newLines, newNmiMask);
        }

        // A line that stays high keeps its interrupt pending, except while its handler runs.
        private void SampleLines() => PendAll((ulong)lines << FirstIrq & ~active);
    }
}
