namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// A word, and a mask with a 1 for each of its bits that may depend on a secret. A public bit is the
    /// same for every secret that takes this path, so the operators may use its value: a secret AND a
    /// public 0 is public. They never call a bit public that could vary.
    /// </summary>
    internal readonly struct Tracked
    {
        public readonly uint Value;
        public readonly uint Secret;

        public Tracked(uint value, uint secret) => (Value, Secret) = (value, secret);

        /// <summary>The value with every secret bit 0.</summary>
        public uint Least => Value & ~Secret;

        /// <summary>The value with every secret bit 1.</summary>
        public uint Greatest => Value | Secret;

        public static implicit operator Tracked(uint publicValue) => new(publicValue, 0);

        public static Tracked operator ~(Tracked a) => new(~a.Value, a.Secret);

        public static Tracked operator &(Tracked a, Tracked b) => new(a.Value & b.Value, (a.Secret | b.Secret) & a.Greatest & b.Greatest);

        public static Tracked operator |(Tracked a, Tracked b) => new(a.Value | b.Value, (a.Secret | b.Secret) & ~a.Least & ~b.Least);

        public static Tracked operator ^(Tracked a, Tracked b) => new(a.Value ^ b.Value, a.Secret | b.Secret);

        /// <summary>Adds. A carry can only grow with the operands, so it is public if their least and greatest values give the same carry.</summary>
        public static Tracked operator +(Tracked a, Tracked b) =>
            new(a.Value + b.Value, a.Secret | b.Secret | (a.Least + b.Least) ^ (a.Greatest + b.Greatest));

        /// <summary>Every bit from the lowest secret one upward is secret, unless a factor is a public zero.</summary>
        public static Tracked operator *(Tracked a, Tracked b) =>
            new(a.Value * b.Value, a.Greatest == 0 || b.Greatest == 0 ? 0 : FromLowestUpward(a.Secret | b.Secret));

        public static uint FromLowestUpward(uint mask) => mask | 0 - mask;
    }
}
