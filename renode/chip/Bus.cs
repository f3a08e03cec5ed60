using System;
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

        public Bus(ChipCounters* counters, MemoryMap map, IDevices devices, TimingParameters parameters)
        {
            this.devices = devices;
            Counters = counters;
            Map = map;
            Cache = new FlashCache(counters, parameters);
            Cache.MissCostChanged += ForgetTranslations;
        }

        /// <summary>Raised when all translated code is out of date and must be dropped.</summary>
        public event Action? TranslationsForgotten;

        public ChipCounters* Counters { get; }

        public MemoryMap Map { get; }

        public FlashCache Cache { get; }

        public IFlashWatcher? FlashWatcher { get; set; }

        /// <summary>A byte for each word of SRAM: non-zero if some core has translated the code there.</summary>
        public byte* TranslatedWords { get; } = (byte*)NativeMemory.AllocZeroed((nuint)MemoryMap.SramBytes / 4);

        /// <summary>Drops all translated code. Call it when code may have changed, or the timing built into its translation.</summary>
        public void ForgetTranslations()
        {
            NativeMemory.Clear(TranslatedWords, (nuint)MemoryMap.SramBytes / 4);
            TranslationsForgotten?.Invoke();
        }

        /// <summary><see cref="FlashCache.Access"/> explains <paramref name="endsInCycles"/>.</summary>
        public uint Read(uint address, int bytes, int endsInCycles = 0)
        {
            if (MemoryMap.IsXip(address))
            {
                ReadFlash(address, endsInCycles);
            }
            else if (!MemoryMap.IsMemory(address))
            {
                Counters->Cycles += MemoryMap.IsApb(address) ? ApbReadWaitCycles : 0;
                return devices.Read(address, bytes);
            }
            byte* host = Map.Locate(address);
            return bytes == 4 ? *(uint*)host : bytes == 2 ? *(ushort*)host : *host;
        }

        public void Write(uint address, int bytes, uint value)
        {
            if (MemoryMap.IsSram(address))
            {
                WriteSram(address, bytes, value);
            }
            else if (MemoryMap.IsXip(address))
            {
                Cache.Write(address);
            }
            else if (!MemoryMap.IsRom(address)) // datasheet 2.6.1: a write to ROM has no effect
            {
                Counters->Cycles += (MemoryMap.IsApb(address) ? ApbWriteWaitCycles : 0) + (devices.IsInterposed(address) ? InterposerCycles : 0);
                devices.Write(address, bytes, value);
            }
        }

        /// <summary>Counts and charges one read of flash.</summary>
        public void ReadFlash(uint address, int endsInCycles = 0)
        {
            if (FlashWatcher == null)
            {
                Cache.Access(address, endsInCycles);
            }
            else
            {
                FlashWatcher.ReadFlash(address, endsInCycles, isCountedMiss: false);
            }
        }

        public void Dispose()
        {
            Cache.Dispose();
            NativeMemory.Free(TranslatedWords);
        }

        private void WriteSram(uint address, int bytes, uint value)
        {
            byte* host = Map.Locate(address);
            switch (bytes)
            {
                case 4: *(uint*)host = value; break;
                case 2: *(ushort*)host = (ushort)value; break;
                default: *host = (byte)value; break;
            }
            if (TranslatedWords[(address - MemoryMap.SramBase) / 4] != 0)
            {
                ForgetTranslations();
            }
        }
    }
}
