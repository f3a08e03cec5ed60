namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>Everything on the bus that is not memory. It adds its own wait states.</summary>
    internal interface IDevices
    {
        uint Read(uint address, int bytes);

        void Write(uint address, int bytes, uint value);
    }

    /// <summary>Routes the core's accesses, checks them, and charges for flash.</summary>
    internal sealed unsafe class MemorySystem
    {
        private readonly Core core;
        private readonly IDevices devices;
        private readonly SystemControlSpace systemControl;

        public MemorySystem(Core core, MemoryMap map, IDevices devices, SystemControlSpace systemControl)
        {
            this.core = core;
            this.devices = devices;
            this.systemControl = systemControl;
            Map = map;
        }

        public MemoryMap Map { get; }

        /// <summary>Reads a halfword of code. One that is already buffered costs no access.</summary>
        public uint Fetch(uint address, bool buffered)
        {
            Check(address, 2, Access.Execute);
            if (MemoryMap.IsXip(address))
            {
                if (!buffered)
                {
                    ReadFlash(address);
                }
            }
            else if (!MemoryMap.IsMemory(address))
            {
                throw new Fault("a jump to where there is no code", address);
            }
            return *(ushort*)Map.Locate(address);
        }

        /// <summary><see cref="FlashCache.Access"/> explains <paramref name="endsInCycles"/>.</summary>
        public uint Read(uint address, int bytes, int endsInCycles = 0)
        {
            Check(address, bytes, Access.Read);
            if (MemoryMap.IsXip(address))
            {
                ReadFlash(address, endsInCycles);
            }
            else if (!MemoryMap.IsMemory(address))
            {
                return IsSystemControl(address, bytes)
                    ? systemControl.Read(address - SystemControlSpace.Base)
                    : devices.Read(address, bytes);
            }
            byte* host = Map.Locate(address);
            return bytes == 4 ? *(uint*)host : bytes == 2 ? *(ushort*)host : *host;
        }

        /// <summary>Reads an entry of the vector table, which the MPU does not check.</summary>
        public uint ReadVector(uint address)
        {
            if (!MemoryMap.IsMemory(address))
            {
                throw new SimulationStopped($"the core locked up: there is no vector table at 0x{address:x8}");
            }
            if (MemoryMap.IsXip(address))
            {
                ReadFlash(address);
            }
            return *(uint*)Map.Locate(address);
        }

        public void Write(uint address, int bytes, uint value)
        {
            Check(address, bytes, Access.Write);
            if (MemoryMap.IsSram(address))
            {
                byte* host = Map.Locate(address);
                switch (bytes)
                {
                    case 4: *(uint*)host = value; break;
                    case 2: *(ushort*)host = (ushort)value; break;
                    default: *host = (byte)value; break;
                }
                core.Code.NoteWrite(address);
            }
            else if (MemoryMap.IsXip(address))
            {
                core.Cache.Write(address);
            }
            else if (IsSystemControl(address, bytes))
            {
                systemControl.Write(address - SystemControlSpace.Base, value);
            }
            else if (!MemoryMap.IsRom(address)) // datasheet 2.6.1: a write to ROM has no effect
            {
                devices.Write(address, bytes, value);
            }
        }

        /// <summary>Counts and charges one read of flash.</summary>
        public void ReadFlash(uint address, int endsInCycles = 0)
        {
            if (core.Profiler == null)
            {
                core.Cache.Access(address, endsInCycles);
            }
            else
            {
                core.Profiler.ReadFlash(address, endsInCycles, isCountedMiss: false);
            }
        }

        private bool IsSystemControl(uint address, int bytes)
        {
            if (address >= SystemControlSpace.Base && (bytes != 4 || !core.IsPrivileged || address >> 20 != SystemControlSpace.Base >> 20))
            {
                throw new Fault("an access that the core's own bus refuses", address);
            }
            return address >= SystemControlSpace.Base;
        }

        private void Check(uint address, int bytes, Access access)
        {
            if ((address & (uint)(bytes - 1)) != 0)
            {
                throw new Fault("an unaligned access", address);
            }
            if (MemoryMap.IsMemory(address) ? core.Mpu.GuardsMemory : address < SystemControlSpace.Base)
            {
                core.Mpu.Check(address, access);
            }
        }
    }
}
