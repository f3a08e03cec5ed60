using System;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// A part of the chip that drives or reads GPIO pins. It says when it next has work, and <see cref="Pins"/> steps it then.
    /// A mask here has a bit for each pin.
    /// </summary>
    internal class PinUser
    {
        public const ulong Never = Timeline.Never;

        /// <summary>The user has those of the given pins whose FUNCSEL is its function.</summary>
        public PinUser(Pins pins, PinFunction function, uint reachable = uint.MaxValue)
        {
            (Pins, Function, Reachable) = (pins, function, reachable);
            pins.Add(this);
        }

        public PinFunction Function { get; }

        public uint Reachable { get; }

        /// <summary>The pins that are switched to this user now.</summary>
        public uint Connected { get; set; }

        public uint Outputs { get; set; }

        public uint Enables { get; set; }

        /// <summary>The cycle of the next <see cref="Step"/>.</summary>
        public ulong Due { get; set; } = Never;

        /// <summary>The pins of which it must not miss a change.</summary>
        public uint Watched { get; protected set; }

        /// <summary>True while a step could raise an interrupt that is enabled, or a DMA request that a channel waits for.</summary>
        public bool Signals { get; protected set; }

        /// <summary>While it <see cref="Signals"/>, a cycle before which it will not, unless a pin or a register changes.</summary>
        public virtual ulong SignalCycle => Due;

        /// <summary>While it <see cref="Signals"/>, the pins whose change could make it do so.</summary>
        public virtual uint SignalPins => Watched;

        protected Pins Pins { get; }

        /// <summary>Does the work of the cycle <see cref="Pins.Now"/>, and sets <see cref="Due"/> if there is more to come.</summary>
        public virtual void Step()
        {
        }

        /// <summary>Called when a watched pin has changed. The next cycle is the first that can see it.</summary>
        public virtual void Notice() => Due = Math.Min(Due, Pins.Now + 1);

        /// <summary>Called when pins have been switched or their pads set.</summary>
        public virtual void Reconnect()
        {
        }
    }

    /// <summary>The values of FUNCSEL (datasheet 2.19.2).</summary>
    internal enum PinFunction : uint
    {
        Spi = 1,
        Uart,
        I2c,
        Pwm,
        Sio,
        Pio0,
        Pio1,
        Clock,
        Usb,
        None = 0x1F,
    }
}
