using System;
using System.Diagnostics;
using System.Runtime.InteropServices;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>The CPU time of the calling thread, which other programs do not add to. Off Linux, the wall clock.</summary>
    internal static unsafe class HostClock
    {
        private const int ThreadCpuTime = 3; // CLOCK_THREAD_CPUTIME_ID

        public static long Nanoseconds
        {
            get
            {
                nint* time = stackalloc nint[2];
                return OperatingSystem.IsLinux() && GetTime(ThreadCpuTime, time) == 0
                    ? time[0] * 1_000_000_000L + time[1]
                    : (long)(1e9 * Stopwatch.GetTimestamp() / Stopwatch.Frequency);
            }
        }

        [DllImport("libc", EntryPoint = "clock_gettime")]
        private static extern int GetTime(int clock, nint* time);
    }
}
