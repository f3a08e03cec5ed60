namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>Stands where the chip has a block that the model lacks, so that any access names it.</summary>
    public sealed class Unmodelled : RegisterBlock
    {
        public Unmodelled(string title, long size = 0x4000) : base(title) => Size = size;

        public override long Size { get; }

        private protected override string Describe(uint offset) => Title;
    }
}
