using System.Linq;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// The core's own registers at 0xE000E000: SysTick, NVIC, SCB and MPU (manual B3.2).
    /// Their values live in those units, which the core resets.
    /// </summary>
    internal sealed class SystemControlSpace
    {
        public const uint Base = 0xE0000000;

        private const uint FirstOffset = 0xE000;
        private const uint VectorKey = 0x05FA;

        private readonly Core core;

        public SystemControlSpace(Core core)
        {
            this.core = core;
            DefineSysTick(core.SysTick);
            DefineNvic();
            DefineControlBlock();
            DefineMpu(core.Mpu);
        }

        public RegisterFile Registers { get; } = new("PPB");

        private Nvic Nvic => core.Nvic;

        public uint Read(uint offset) => Find(offset).Read();

        public void Write(uint offset, uint value) => Find(offset).Write(value);

        private static uint Bit(bool set, int position) => set ? 1u << position : 0;

        private Register Find(uint offset) =>
            Registers[offset - FirstOffset] ?? throw SimulationStopped.Unmodelled($"the core register at 0x{Base + offset:x8}");

        private void DefineSysTick(SysTick sysTick)
        {
            Registers.Define(0x010, "SYST_CSR", "ENABLE TICKINT CLKSOURCE COUNTFLAG:16").Status("COUNTFLAG").Obeyed()
                .OnRead(sysTick.ReadControl).OnWrite(sysTick.WriteControl);
            Registers.Define(0x014, "SYST_RVR", "RELOAD:0-23").Obeyed().OnRead(() => sysTick.Reload).OnWrite(value => sysTick.Reload = value);
            Registers.Define(0x018, "SYST_CVR", "CURRENT:0-23").Command().OnRead(sysTick.ReadValue).OnWrite(_ => sysTick.ClearValue());

            // Zero means that there is a reference clock, whose rate is not known.
            Registers.Define(0x01C, "SYST_CALIB", "TENMS:0-23 SKEW:30 NOREF").Status();
        }

        private void DefineNvic()
        {
            Registers.Define(0x100, "NVIC_ISER", "SETENA:0-31").Command().OnRead(() => Nvic.EnabledIrqs).OnWrite(irqs => Nvic.EnabledIrqs |= irqs);
            Registers.Define(0x180, "NVIC_ICER", "CLRENA:0-31").Command().OnRead(() => Nvic.EnabledIrqs).OnWrite(irqs => Nvic.EnabledIrqs &= ~irqs);
            Registers.Define(0x200, "NVIC_ISPR", "SETPEND:0-31").Command()
                .OnRead(() => Nvic.PendingIrqs).OnWrite(irqs => Nvic.PendAll((ulong)irqs << Nvic.FirstIrq));
            Registers.Define(0x280, "NVIC_ICPR", "CLRPEND:0-31").Command()
                .OnRead(() => Nvic.PendingIrqs).OnWrite(irqs => Nvic.UnpendAll((ulong)irqs << Nvic.FirstIrq));
            for (int irq = 0; irq < 32; irq += 4)
            {
                string layout = $"IP_{irq}:6-7 IP_{irq + 1}:14-15 IP_{irq + 2}:22-23 IP_{irq + 3}:30-31";
                DefinePriorities(0x400 + (uint)irq, $"NVIC_IPR{irq / 4}", layout, Nvic.FirstIrq + irq);
            }
        }

        private void DefineControlBlock()
        {
            Registers.Define(0xD00, "CPUID", "REVISION:0-3 PARTNO:4-15 ARCHITECTURE:16-19 VARIANT:20-23 IMPLEMENTER:24-31", 0x410CC601).Status();
            Registers.Define(0xD04, "ICSR", "VECTACTIVE:0-8 VECTPENDING:12-20 ISRPENDING:22 ISRPREEMPT PENDSTCLR:25 PENDSTSET PENDSVCLR PENDSVSET NMIPENDSET:31")
                .Command("PENDSTCLR PENDSTSET PENDSVCLR PENDSVSET NMIPENDSET")
                .Status(() => Bit(Nvic.IsPending(Nvic.Nmi), 31) | Bit(Nvic.IsPending(Nvic.PendSv), 28)
                    | Bit(Nvic.IsPending(Nvic.SysTick), 26) | Bit(Nvic.PendingIrqs != 0, 22)
                    | (uint)Nvic.MostUrgent << 12 | (uint)core.CurrentException)
                .OnWrite(value =>
                {
                    Nvic.UnpendAll((value >> 27 & 1) << Nvic.PendSv | (value >> 25 & 1) << Nvic.SysTick);
                    Nvic.PendAll(value >> 31 << Nvic.Nmi | (value >> 28 & 1) << Nvic.PendSv | (value >> 26 & 1) << Nvic.SysTick);
                });
            Registers.Define(0xD08, "VTOR", "TBLOFF:8-31").Obeyed().OnRead(() => core.VectorTable).OnWrite(value => core.VectorTable = value);
            Registers.Define(0xD0C, "AIRCR", "VECTCLRACTIVE:1 SYSRESETREQ ENDIANESS:15 VECTKEY:16-31")
                .Command("SYSRESETREQ VECTKEY").Status("ENDIANESS", () => 0xFA050000).Refused("VECTCLRACTIVE", "a debugger's clearing of exceptions")
                .OnWrite(value =>
                {
                    if (value >> 16 == VectorKey && (value & 4) != 0)
                    {
                        core.Timeline.Defer(core.Reset); // on the RP2040, SYSRESETREQ resets only the core
                    }
                });
            Registers.Define(0xD10, "SCR", "SLEEPONEXIT:1 SLEEPDEEP SEVONPEND:4").Inert("SLEEPDEEP", "it only saves power").Obeyed()
                .OnRead(() => Bit(core.SleepsOnExit, 1) | Bit(Nvic.SleepsDeeply, 2) | Bit(Nvic.SendsEventOnPend, 4))
                .OnWrite(value => (core.SleepsOnExit, Nvic.SleepsDeeply, Nvic.SendsEventOnPend) = ((value & 2) != 0, (value & 4) != 0, (value & 0x10) != 0));
            Registers.Define(0xD14, "CCR", "UNALIGN_TRP:3 STKALIGN:9", 0x208).Status();
            DefinePriorities(0xD1C, "SHPR2", "PRI_11:30-31", 8);
            DefinePriorities(0xD20, "SHPR3", "PRI_14:22-23 PRI_15:30-31", 12);
            Registers.Define(0xD24, "SHCSR", "SVCALLPENDED:15").Obeyed()
                .OnRead(() => Bit(Nvic.IsPending(Nvic.SvCall), 15))
                .OnWrite(value =>
                {
                    Nvic.UnpendAll(Bit(value == 0, Nvic.SvCall));
                    Nvic.PendAll(Bit(value != 0, Nvic.SvCall));
                });
        }

        /// <summary>A register with a byte for each of four exceptions.</summary>
        private void DefinePriorities(uint offset, string name, string layout, int first) => Registers.Define(offset, name, layout).Obeyed()
            .OnRead(() => Enumerable.Range(0, 4).Aggregate(0u, (word, lane) => word | (uint)Nvic.GetPriority(first + lane) << 8 * lane))
            .OnWrite(value =>
            {
                for (int lane = 0; lane < 4; lane++)
                {
                    Nvic.SetPriority(first + lane, value >> 8 * lane);
                }
            });

        // What the manual leaves UNPREDICTABLE is refused.
        private void DefineMpu(Mpu mpu)
        {
            const string NoSuchRegion = "an MPU region above 7";
            Registers.Define(0xD90, "MPU_TYPE", "SEPARATE DREGION:8-15 IREGION:16-23", Mpu.Regions << 8).Status();
            Registers.Define(0xD94, "MPU_CTRL", "ENABLE HFNMIENA PRIVDEFENA").Obeyed().OnRead(() => mpu.Control).OnWrite(value => mpu.Control = value);
            Registers.Define(0xD98, "MPU_RNR", "REGION:0-3").Obeyed().Only("REGION", region => region < Mpu.Regions, NoSuchRegion)
                .OnRead(() => mpu.Selected).OnWrite(value => mpu.Selected = value);

            Register start = Registers.Define(0xD9C, "MPU_RBAR", "REGION:0-3 VALID ADDR:8-31").Command("REGION VALID").Obeyed().OnRead(() => mpu.Base);
            start.OnWrite(value => mpu.Base = (value & 0x1F) < 0x10 + Mpu.Regions ? value : throw start.Refusal(NoSuchRegion));

            Register shape = Registers.Define(0xDA0, "MPU_RASR", "ENABLE SIZE:1-5 SRD:8-15 ATTRS:16-31").Obeyed().OnRead(() => mpu.Attributes);
            shape.OnWrite(value => mpu.Attributes =
                !shape.Has("ENABLE") ? value
                : shape["SIZE"] < 7 ? throw shape.Refusal("an MPU region of under 256 bytes", "SIZE")
                : (value >> 24 & 7) == 4 ? throw shape.Refusal("the reserved access permission 4", "ATTRS")
                : value);
        }
    }
}
