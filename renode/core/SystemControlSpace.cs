namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>The core's own registers at 0xE000E000: SysTick, NVIC, SCB and MPU (manual B3.2).</summary>
    internal sealed class SystemControlSpace
    {
        public const uint Base = 0xE0000000;

        private const uint SystCsr = 0xE010, SystRvr = 0xE014, SystCvr = 0xE018;
        private const uint Iser = 0xE100, Icer = 0xE180, Ispr = 0xE200, Icpr = 0xE280, Ipr0 = 0xE400, Ipr7 = 0xE41C;
        private const uint Cpuid = 0xED00, Icsr = 0xED04, Vtor = 0xED08, Aircr = 0xED0C, Scr = 0xED10, Ccr = 0xED14;
        private const uint Shpr2 = 0xED1C, Shpr3 = 0xED20;
        private const uint MpuType = 0xED90, MpuCtrl = 0xED94, MpuRnr = 0xED98, MpuRbar = 0xED9C, MpuRasr = 0xEDA0;

        private readonly Core core;

        public SystemControlSpace(Core core) => this.core = core;

        private Nvic Nvic => core.Nvic;

        public uint Read(uint offset) => offset switch
        {
            SystCsr => core.SysTick.ReadControl(),
            SystRvr => core.SysTick.Reload,
            SystCvr => core.SysTick.ReadValue(),
            Iser or Icer => Nvic.EnabledIrqs,
            Ispr or Icpr => Nvic.PendingIrqs,
            >= Ipr0 and <= Ipr7 => ReadPriorities(Nvic.FirstIrq + (int)(offset - Ipr0)),
            Cpuid => 0x410CC601, // Cortex-M0+ r0p1
            Icsr => Bit(Nvic.IsPending(Nvic.Nmi), 31) | Bit(Nvic.IsPending(Nvic.PendSv), 28)
                | Bit(Nvic.IsPending(Nvic.SysTick), 26) | Bit(Nvic.PendingIrqs != 0, 22)
                | (uint)Nvic.MostUrgent << 12 | (uint)core.CurrentException,
            Vtor => core.VectorTable,
            Aircr => 0xFA050000,
            Scr => Bit(core.SleepsOnExit, 1) | Bit(Nvic.SendsEventOnPend, 4),
            Ccr => 0x208, // frames are aligned to eight bytes, and unaligned accesses trap
            Shpr2 => ReadPriorities(8),
            Shpr3 => ReadPriorities(12),
            MpuType => Mpu.Regions << 8,
            MpuCtrl => core.Mpu.Control,
            MpuRnr => core.Mpu.Selected,
            MpuRbar => core.Mpu.Base,
            MpuRasr => core.Mpu.Attributes,
            _ => throw Unmodelled(offset),
        };

        public void Write(uint offset, uint value)
        {
            switch (offset)
            {
                case SystCsr: core.SysTick.WriteControl(value); break;
                case SystRvr: core.SysTick.Reload = value; break;
                case SystCvr: core.SysTick.ClearValue(); break;
                case Iser: Nvic.EnabledIrqs |= value; break;
                case Icer: Nvic.EnabledIrqs &= ~value; break;
                case Ispr: Nvic.PendAll((ulong)value << Nvic.FirstIrq); break;
                case Icpr: Nvic.UnpendAll((ulong)value << Nvic.FirstIrq); break;
                case >= Ipr0 and <= Ipr7:
                    for (int lane = 0; lane < 4; lane++)
                    {
                        Nvic.SetPriority(Nvic.FirstIrq + (int)(offset - Ipr0) + lane, value >> 8 * lane);
                    }
                    break;
                case Icsr:
                    Nvic.UnpendAll((value >> 27 & 1) << Nvic.PendSv | (value >> 25 & 1) << Nvic.SysTick);
                    Nvic.PendAll(value >> 31 << Nvic.Nmi | (value >> 28 & 1) << Nvic.PendSv | (value >> 26 & 1) << Nvic.SysTick);
                    break;
                case Vtor: core.VectorTable = value & ~0xFFu; break;
                case Aircr when value >> 16 == 0x05FA && (value & 4) != 0:
                    core.Timeline.Defer(core.Reset); // on the RP2040, SYSRESETREQ resets only the core
                    break;
                case Scr: (core.SleepsOnExit, Nvic.SendsEventOnPend) = ((value & 2) != 0, (value & 0x10) != 0); break;
                case Shpr2: Nvic.SetPriority(Nvic.SvCall, value >> 24); break;
                case Shpr3:
                    Nvic.SetPriority(Nvic.PendSv, value >> 16);
                    Nvic.SetPriority(Nvic.SysTick, value >> 24);
                    break;
                case MpuCtrl: core.Mpu.Control = value; break;
                case MpuRnr: core.Mpu.Selected = value % Mpu.Regions; break;
                case MpuRbar: core.Mpu.Base = value; break;
                case MpuRasr: core.Mpu.Attributes = value; break;
                case Cpuid or Aircr or Ccr or MpuType: break;
                default: throw Unmodelled(offset);
            }
        }

        private static uint Bit(bool set, int position) => set ? 1u << position : 0;

        private static SimulationStopped Unmodelled(uint offset) =>
            SimulationStopped.Unmodelled($"the core register at 0x{Base + offset:x8}");

        private uint ReadPriorities(int first)
        {
            uint word = 0;
            for (int lane = 0; lane < 4; lane++)
            {
                word |= (uint)Nvic.GetPriority(first + lane) << 8 * lane;
            }
            return word;
        }
    }
}
