using System;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>The firmware did something that raises a HardFault on the chip.</summary>
    internal sealed class Fault : Exception
    {
        public Fault(string cause) : base(cause)
        {
        }

        public Fault(string cause, uint address) : base($"{cause} at 0x{address:x8}")
        {
        }
    }

    /// <summary>
    /// The simulation cannot go on: the core has locked up, or the firmware needs something that
    /// is not modelled. To answer with a made-up value would give a wrong figure that looks right.
    /// </summary>
    internal sealed class SimulationStopped : Exception
    {
        public SimulationStopped(string reason) : base(reason)
        {
        }

        public static SimulationStopped Unmodelled(string what) => new($"{what} is not modelled");
    }
}
