using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>Everything on the bus that is not memory.</summary>
    internal interface IDevices
    {
        uint Read(uint address, int bytes);

        void Write(uint address, int bytes, uint value);

        /// <summary>True for an atomic alias (XOR, set or clear) of a block whose aliases go through a bus interposer.</summary>
        bool IsInterposed(uint address);
    }

    /// <summary>Takes over each read of flash from the bus, so that a profiler can see what it costs.</summary>
    internal interface IFlashWatcher
    {
        void ReadFlash(uint address, int endsInCycles, bool isCountedMiss);
    }

    /// <summary>
    /// The bus fabric (datasheet 2.1). It takes a master's access to ROM, flash, SRAM or a peripheral,
    /// and charges the wait states. The master checks alignment and the MPU itself.
    /// </summary>
    internal sealed unsafe class Bus : IDisposable
    {
        // Datasheet 2.1.3: the APB bridge makes a load take four cycles and a store five.
        private const uint ApbReadWaitCycles = 2;
        private const uint ApbWriteWaitCycles = 3;

        // Datasheet 2.1.2: an interposer turns an atomic write into a read and a write.
        private const uint InterposerCycles = 2;

        private readonly IDevices devices;

        public Bus(ChipCounters* counters, MemoryMap map, IDevices devices, TimingParameters parameters, Crossbar crossbar)
        {
            this.devices = devices;
            Counters = counters;
            Map = map;
            Crossbar = crossbar;
            Cache = new FlashCache(counters, parameters);
            Cache.MissCostChanged += ForgetTranslations;
        }

        /// <summary>Raised when all translated code is out of date and must be dropped.</summary>
        public event Action? TranslationsForgotten;

        public ChipCounters* Counters { get; }

        public MemoryMap Map { get; }

        public FlashCache Cache { get; }

        public Crossbar Crossbar { get; }

        /// <summary>Either core's inspector, which hears of the other masters' accesses.</summary>
        public Inspector? Inspector { get; set; }

        /// <summary>The core that is using SIO, of which each sees a side of its own.</summary>
        public int IoPortUser { get; set; }

        /// <summary>A byte for each word of SRAM: non-zero if some core has translated the code there.</summary>
        public byte* TranslatedWords { get; } = (byte*)NativeMemory.AllocZeroed((nuint)MemoryMap.SramBytes / 4);

        /// <summary>Drops all translated code. Call it when code may have changed, or the timing built into its translation.</summary>
        public void ForgetTranslations()
        {
            NativeMemory.Clear(TranslatedWords, (nuint)MemoryMap.SramBytes / 4);
            TranslationsForgotten?.Invoke();
        }

        /// <summary>Adds an access's wait states to the chip's cycles. <see cref="FlashCache.Access"/> explains <paramref name="endsInCycles"/>.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Charge(BusMaster master, uint address, Access access, int endsInCycles)
        {
            if (!MemoryMap.IsXip(address))
            {
                Counters->Cycles += MemoryMap.IsSram(address) ? 0 : WaitCycles(address, access);
            }
            else if (access == Access.Write)
            {
                return;
            }
            else if (master.FlashWatcher == null)
            {
                Cache.Access(address, endsInCycles);
            }
            else
            {
                master.FlashWatcher.ReadFlash(address, endsInCycles, isCountedMiss: false);
            }
        }

        /// <summary>For a master that has been granted a port. Holds the port for the access's wait states, and returns them.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public uint Pay(BusMaster master, uint address, Access access, int endsInCycles)
        {
            Inspector?.SeeAccess(master, address, access);
            ulong now = Counters->Cycles;
            Charge(master, address, access, endsInCycles);
            uint waitCycles = (uint)(Counters->Cycles - now);
            if (waitCycles != 0)
            {
                Counters->Cycles = now;
                Crossbar.Hold(master.Wanted, waitCycles);
            }
            return waitCycles;
        }

        /// <summary>Moves the data of a read, at no cost.</summary>
        public uint Load(uint address, int bytes)
        {
            if (!MemoryMap.IsSram(address) && !HasMemoryAt(address))
            {
                return devices.Read(address, bytes);
            }
            byte* host = Map.Locate(address);
            return bytes == 4 ? *(uint*)host : bytes == 2 ? *(ushort*)host : *host;
        }

        /// <summary>Moves the data of a write, at no cost.</summary>
        public void Store(uint address, int bytes, uint value)
        {
            if (MemoryMap.IsSram(address = MemoryMap.Striped(address)))
            {
                WriteMemory(address, bytes, value);
                if (TranslatedWords[(address - MemoryMap.SramBase) / 4] != 0)
                {
                    ForgetTranslations();
                }
            }
            else if (MemoryMap.IsXip(address))
            {
                Cache.Write(address);
            }
            else if (!HasMemoryAt(address))
            {
                devices.Write(address, bytes, value);
            }
            else if (!MemoryMap.IsRom(address)) // datasheet 2.6.1: a write to ROM has no effect
            {
                WriteMemory(address, bytes, value);
            }
        }

        /// <summary>True for any memory, through any alias.</summary>
        public bool HasMemoryAt(uint address) =>
            MemoryMap.IsXip(address) || MemoryMap.IsSram(address) || MemoryMap.IsRom(address) || MemoryMap.IsUnstriped(address)
            || MemoryMap.IsCacheSram(address) && (Cache.Enabled ? throw SimulationStopped.Unmodelled("using the flash cache as SRAM while it is enabled") : true);

        public void Dispose()
        {
            Cache.Dispose();
            NativeMemory.Free(TranslatedWords);
        }

        private uint WaitCycles(uint address, Access access) => access == Access.Write
            ? (MemoryMap.IsApb(address) ? ApbWriteWaitCycles : 0) + (devices.IsInterposed(address) ? InterposerCycles : 0)
            : MemoryMap.IsApb(address) ? ApbReadWaitCycles : 0;

        private void WriteMemory(uint address, int bytes, uint value)
        {
            byte* host = Map.Locate(address);
            switch (bytes)
            {
                case 4: *(uint*)host = value; break;
                case 2: *(ushort*)host = (ushort)value; break;
                default: *host = (byte)value; break;
            }
        }
    }
}
