using System;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>The real-time clock (datasheet 4.8). A write takes effect at once, where the chip needs two periods of clk_rtc.</summary>
    public sealed class Rtc : WorkingBlock
    {
        private const int Irq = 25;
        private const string Date = "DAY:0-4 MONTH:8-11 YEAR:12-23", Time = "SEC:0-5 MIN:8-13 HOUR:16-20 DOTW:24-26";
        private const uint Enable = 1, Active = 2, Load = 1 << 4, MatchEnable = 1 << 28, MatchActive = 1 << 29;

        private static readonly uint[] MonthDays = { 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31 };

        private readonly Timeline timeline;
        private readonly Clocks clocks;
        private readonly TickCounter ticks;
        private readonly Alarm alarm;
        private readonly Register divider, newDate, newTime, control, alarmDate, alarmTime, date, time, enabled, forced;
        private ulong secondTick;
        private uint latchedDate;
        private bool matches;

        public Rtc(Cpu cpu, Clocks clocks) : base("RTC", cpu, clocks)
        {
            (timeline, this.clocks, ticks) = (cpu.Chip.Timeline, clocks, cpu.Chip.Timeline.NewCounter());
            alarm = timeline.NewAlarm(Reconsider);
            divider = Define(0x00, "CLKDIV_M1", ":0-15").Obeyed();
            newDate = Define(0x04, "SETUP_0", Date).Obeyed();
            newTime = Define(0x08, "SETUP_1", Time).Obeyed();
            control = Define(0x0C, "CTRL", "RTC_ENABLE RTC_ACTIVE LOAD:4 FORCE_NOTLEAPYEAR:8")
                .Status("RTC_ACTIVE", () => When(IsWorking, Active)).Command("LOAD").Obeyed().OnWrite(Control);
            alarmDate = Define(0x10, "IRQ_SETUP_0", Date + " DAY_ENA MONTH_ENA YEAR_ENA MATCH_ENA:28 MATCH_ACTIVE")
                .Status("MATCH_ACTIVE", () => When(IsMatching, MatchActive)).Obeyed().OnWrite(_ => matches &= IsMatching);
            alarmTime = Define(0x14, "IRQ_SETUP_1", Time + " SEC_ENA:28 MIN_ENA HOUR_ENA DOTW_ENA").Obeyed();
            date = Define(0x18, "RTC_1", Date).Status(() => latchedDate);
            time = Define(0x1C, "RTC_0", Time).Status(ReadTime);
            Define(0x20, "INTR", "RTC").Status(() => When(matches, 1));
            enabled = Define(0x24, "INTE", "RTC").Obeyed();
            forced = Define(0x28, "INTF", "RTC").Obeyed();
            Define(0x2C, "INTS", "RTC").Status(() => Masked);
        }

        private protected override bool IsWorking => (control.Value & Enable) != 0;

        private bool IsMatching => (alarmDate.Value & MatchEnable) != 0;

        private ulong NextSecondTick => secondTick + divider.Value + 1;

        private uint Masked => When(matches, enabled.Value) | forced.Value;

        private uint DaysInMonth =>
            date["MONTH"] is < 1 or > 12 ? throw newDate.Refusal("a month that no year has", "MONTH")
            : MonthDays[date["MONTH"] - 1] + When(date["MONTH"] == 2 && date["YEAR"] % 4 == 0 && !control.Has("FORCE_NOTLEAPYEAR"), 1);

        private protected override void ResetState()
        {
            FollowClocks();
            (secondTick, latchedDate, matches) = (ticks.Now, 0, false);
        }

        private protected override void FollowClocks() => ticks.SetRate(IsWorking ? clocks.RtcHz : 0, timeline.SystemHz);

        /// <summary>The alarm is compared as each second begins. A match stands for that second, or until matching is turned off.</summary>
        private protected override void CatchUp()
        {
            while (IsWorking && NextSecondTick <= ticks.At(timeline.EventCycle))
            {
                secondTick = NextSecondTick;
                if (Count(time, "SEC", 0, 59) && Count(time, "MIN", 0, 59) && Count(time, "HOUR", 0, 23))
                {
                    Count(time, "DOTW", 0, 6);
                    _ = Count(date, "DAY", 1, DaysInMonth) && Count(date, "MONTH", 1, 12) && Count(date, "YEAR", 0, 4095);
                }
                matches = IsMatching && Agree(time, alarmTime) && Agree(date, alarmDate);
            }
        }

        private protected override void AfterWrite()
        {
            Lines.Set(Irq, Masked != 0);
            if (IsWorking && IsMatching && enabled.Value != 0)
            {
                alarm.Set(ticks, NextSecondTick);
            }
            else if (alarm.IsSet)
            {
                alarm.Cancel();
            }
        }

        /// <summary>Adds one to a field. Returns true if it went round to its first value.</summary>
        private static bool Count(Register register, string field, uint first, uint last)
        {
            (uint mask, bool goesRound) = (register.MaskOf(field), register[field] >= last);
            register.Value = register.Value & ~mask | (goesRound ? first : register[field] + 1) * (mask & ~(mask << 1));
            return goesRound;
        }

        private static bool Agree(Register now, Register wanted) =>
            Array.TrueForAll(now.Fields, field => !wanted.Has($"{field.Name}_ENA") || wanted[field.Name] == now[field.Name]);

        private void Control(uint value)
        {
            FollowClocks();
            if ((value & Load) != 0)
            {
                (date.Value, time.Value, secondTick) = (newDate.Value, newTime.Value, ticks.Now);
            }
        }

        /// <summary>Reading the time latches the date, so that the two belong together.</summary>
        private uint ReadTime()
        {
            latchedDate = date.Value;
            return time.Value;
        }
    }
}
