using System;
using System.Linq;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>WATCHDOG (datasheet 4.7): the reboot timer, its scratch registers, and the microsecond tick.</summary>
    public sealed class Watchdog : RegisterBlock
    {
        private const uint Trigger = 1u << 31;
        private const uint TimerReason = 1, ForceReason = 2;
        private const uint TickRunning = 1 << 10;

        // Erratum RP2040-E1: the counter falls by two at each tick.
        private const uint CountsPerTick = 2;

        // The blocks in PSM's WDSEL that a reboot must reset, and those that it may leave running. The SDK leaves ROSC and XOSC running.
        private static readonly string[] Needed = { "CLOCKS", "RESETS", "XIP", "SIO", "PROC0", "PROC1" };
        private static readonly string[] Optional = { "ROSC", "XOSC", "VREG_AND_CHIP_RESET" };

        private readonly Cpu cpu;
        private readonly Clocks clocks;
        private readonly TickCounter ticks, cycles;
        private readonly Alarm expiry;
        private readonly Register selected, control, reason, tick;
        private readonly Register[] scratch = new Register[8];
        private uint loaded;
        private ulong loadedTick;

        public Watchdog(Cpu cpu, Clocks clocks, PowerOnStateMachine psm) : base("WATCHDOG")
        {
            (this.cpu, this.clocks, selected) = (cpu, clocks, psm.ResetByWatchdog);
            (ticks, cycles) = (cpu.Chip.Timeline.ReferenceTicks, cpu.Chip.Timeline.Cycles);
            expiry = cpu.Chip.Timeline.NewAlarm(() => Reboot(TimerReason));
            clocks.Gates.WorksInSleep(Title, () => expiry.IsSet);

            control = Define(0x00, "CTRL", "TIME:0-23 PAUSE_JTAG PAUSE_DBG0 PAUSE_DBG1 ENABLE:30 TRIGGER", 0x07000000)
                .Status("TIME", () => Remaining).Obeyed("ENABLE").Command("TRIGGER").Inert("a debugger halts all of the simulated chip").OnWrite(WriteControl);
            Define(0x04, "LOAD", ":0-23").Command().OnWrite(Load);
            reason = Define(0x08, "REASON", "TIMER FORCE").Status();
            for (uint index = 0; index < scratch.Length; index++)
            {
                scratch[index] = Define(0x0C + 4 * index, $"SCRATCH{index}").Obeyed();
            }
            tick = Define(0x2C, "TICK", "CYCLES:0-8 ENABLE RUNNING COUNT:11-19", 0x200);
            tick.Status("RUNNING COUNT", () => When(tick.Has("ENABLE"), TickRunning) | ReferenceCyclesToTick << 11).Obeyed().OnWrite(_ => SetTick());
        }

        private uint Remaining => expiry.IsSet ? loaded - (uint)Math.Min(loaded, (ticks.Now - loadedTick) * CountsPerTick) : loaded;

        private uint ReferenceCyclesToTick
        {
            get
            {
                (ulong last, ulong next) = (ticks.CycleOf(ticks.Now), ticks.CycleOf(ticks.Now + 1));
                return next == Timeline.Never ? 0 : tick["CYCLES"] - (uint)(tick["CYCLES"] * (cycles.Now - last) / (next - last));
            }
        }

        public override void Reset()
        {
            base.Reset();
            Load(0);
            SetTick();
        }

        private void SetTick() => clocks.ReferenceCyclesPerTick = When(tick.Has("ENABLE"), tick["CYCLES"]);

        private void WriteControl(uint value)
        {
            Load(Remaining);
            if ((value & Trigger) != 0)
            {
                cpu.Chip.Timeline.Defer(() => Reboot(ForceReason));
            }
        }

        private void Load(uint value)
        {
            (loaded, loadedTick) = (value, ticks.Now);
            expiry.Set(control.Has("ENABLE") ? ticks : null, loadedTick + value / CountsPerTick);
        }

        // SRAM and the scratch registers survive.
        private void Reboot(uint why)
        {
            if (Needed.FirstOrDefault(part => !selected.Has(part)) is string missing)
            {
                throw selected.Refusal("a watchdog reset of only part of the chip", missing);
            }
            uint[] kept = Array.ConvertAll(scratch, register => register.Value);
            cpu.ResetChip(spared: Array.FindAll(Optional, part => !selected.Has(part)));
            reason.Value = why;
            for (int index = 0; index < kept.Length; index++)
            {
                scratch[index].Value = kept[index];
            }
        }
    }
}
