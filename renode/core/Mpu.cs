using System;

namespace Antmicro.Renode.Peripherals.RP2040
{
    internal enum Access
    {
        Read,
        Write,
        Execute,
    }

    /// <summary>The eight-region memory protection unit (manual B3.5).</summary>
    internal sealed class Mpu
    {
        public const int Regions = 8;

        private const uint Enable = 1;
        private const uint EnableInFaultHandlers = 2;
        private const uint PrivilegedDefaultMap = 4;
        private const uint ExecuteNever = 1 << 28;

        private readonly Core core;
        private readonly uint[] bases = new uint[Regions];
        private readonly uint[] attributes = new uint[Regions];
        private uint control;
        private bool coversMemory;

        public Mpu(Core core) => this.core = core;

        public uint Selected { get; set; }

        public uint Control
        {
            get => control;
            set => control = value & 7;
        }

        public uint Base
        {
            get => bases[Selected] | Selected;
            set
            {
                Selected = (value & 0x10) != 0 ? value % Regions : Selected;
                bases[Selected] = value & ~0xFFu;
                Survey();
            }
        }

        public uint Attributes
        {
            get => attributes[Selected];
            set
            {
                attributes[Selected] = value & 0x1707FF3F;
                Survey();
            }
        }

        /// <summary>False if every access to ROM, flash and SRAM is allowed, so that none needs checking.</summary>
        public bool GuardsMemory =>
            (control & Enable) != 0 && (coversMemory || (control & PrivilegedDefaultMap) == 0 || !core.IsPrivileged);

        public void Reset()
        {
            Array.Clear(bases);
            Array.Clear(attributes);
            (control, Selected, coversMemory) = (0, 0, false);
        }

        public void Check(uint address, Access access)
        {
            bool inFaultHandler = core.CurrentException is Nvic.Nmi or Nvic.HardFault;
            bool bypassed = (control & Enable) == 0 || inFaultHandler && (control & EnableInFaultHandlers) == 0;
            if (!bypassed && !Allows(address, access))
            {
                throw new Fault($"a{(access == Access.Execute ? "n" : "")} {access.ToString().ToLowerInvariant()} that the MPU forbids", address);
            }
        }

        private bool Allows(uint address, Access access)
        {
            for (int region = Regions - 1; region >= 0; region--)
            {
                (ulong start, ulong bytes) = Extent(region);
                ulong offset = address - start;
                if (offset < bytes && (attributes[region] >> 8 + (int)(offset * 8 / bytes) & 1) == 0)
                {
                    return Permits(attributes[region], access);
                }
            }
            return (control & PrivilegedDefaultMap) != 0 && core.IsPrivileged;
        }

        private bool Permits(uint attribute, Access access)
        {
            if (access == Access.Execute && (attribute & ExecuteNever) != 0)
            {
                return false;
            }
            bool reads = access != Access.Write;
            return (attribute >> 24 & 7) switch
            {
                1 => core.IsPrivileged,
                2 => core.IsPrivileged || reads,
                3 => true,
                5 => core.IsPrivileged && reads,
                6 or 7 => reads,
                _ => false,
            };
        }

        private (ulong Start, ulong Bytes) Extent(int region)
        {
            ulong bytes = (attributes[region] & Enable) == 0 ? 0 : 2ul << (int)(attributes[region] >> 1 & 31);
            return (bases[region] & ~(bytes - 1), bytes);
        }

        private void Survey()
        {
            coversMemory = false;
            for (int region = 0; region < Regions; region++)
            {
                (ulong start, ulong bytes) = Extent(region);
                coversMemory |= bytes != 0 && MemoryMap.Overlaps(start, start + bytes);
            }
        }
    }
}
