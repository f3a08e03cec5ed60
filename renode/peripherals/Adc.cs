using System;
using Antmicro.Renode.Exceptions;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>The ADC (datasheet 4.9): an ideal converter of 12 bits, whose inputs have fixed voltages.</summary>
    public sealed class Adc : WorkingBlock
    {
        private const int Irq = 22, Inputs = 5, Sensor = 4, FullScale = 4096;
        private const double ReferenceVolts = 3.3;
        private const uint Enable = 1, SensorOn = 2, StartOnce = 4, StartMany = 8, Ready = 1 << 8;
        private const int InputBit = 12, RotationBit = 16;
        private const uint Keeps = 1, Shifts = 2, PacesDma = 8, Underflow = 1 << 10, Overflow = 1 << 11;
        private const int ThresholdBit = 24;

        // The SDK's hardware/adc.h: a conversion takes 96 periods of clk_adc, and the FIFO has four entries.
        private const ulong ConversionTicks = 96;
        private const uint FifoDepth = 4;

        // On a Pico powered by USB, input 3 is a third of 5 V. The sensor gives 0.706 V at 27 degrees Celsius (datasheet 4.9.5).
        private readonly double[] volts = { 0, 0, 0, 5.0 / 3, 0.706 };

        private readonly Timeline timeline;
        private readonly Clocks clocks;
        private readonly TickCounter ticks;
        private readonly Alarm alarm;
        private readonly Fifo fifo = new(FifoDepth);
        private readonly Register control, result, fifoControl, divider, enabled, forced;
        private uint fifoErrors;
        private uint convertedInput;

        /// <summary>When the conversion under way began, or the next will, in 256ths of a tick; null if there is none.</summary>
        private ulong? start;

        public Adc(Cpu cpu, Clocks clocks) : base("ADC", cpu, clocks)
        {
            (timeline, this.clocks, ticks) = (cpu.Chip.Timeline, clocks, cpu.Chip.Timeline.NewCounter());
            alarm = timeline.NewAlarm(Reconsider);
            control = Define(0x00, "CS", "EN TS_EN START_ONCE START_MANY READY:8 ERR ERR_STICKY AINSEL:12-14 RROBIN:16-20")
                .Command("START_ONCE ERR_STICKY").Status("READY ERR", () => When(IsReady, Ready)).Obeyed().OnWrite(Control)
                .Only("AINSEL", input => input < Inputs, "an ADC input that the chip lacks");
            result = Define(0x04, "RESULT", ":0-11").Status();
            fifoControl = Define(0x08, "FCS", "EN SHIFT ERR DREQ_EN EMPTY:8 FULL UNDER OVER LEVEL:16-19 THRESH:24-27")
                .Inert("ERR", "no conversion fails").Command("UNDER OVER").OnWrite(bits => fifoErrors &= ~bits)
                .Status("EMPTY FULL LEVEL", () => When(fifo.IsEmpty, 1 << 8) | When(fifo.IsFull, 1 << 9) | fifoErrors | fifo.Level << 16).Obeyed();
            Define(0x0C, "FIFO", "VAL:0-11 ERR:15").Status(Take);
            divider = Define(0x10, "DIV", "FRAC:0-7 INT:8-23").Obeyed().OnWrite(_ => start = IsConverting || start == null ? start : (Now << 8) + Period);
            Define(0x14, "INTR", "FIFO").Status(() => Raw);
            enabled = Define(0x18, "INTE", "FIFO").Obeyed();
            forced = Define(0x1C, "INTF", "FIFO").Obeyed();
            Define(0x20, "INTS", "FIFO").Status(() => Masked);
            ConnectRequest(DataRequests.Adc, () => When((fifoControl.Value & PacesDma) != 0 && Raw != 0, fifo.Level + 1 - Threshold));
        }

        private protected override bool IsWorking => start != null;

        private ulong Now => ticks.At(timeline.EventCycle);

        private bool IsConverting => start >> 8 <= Now;

        private bool IsReady => (control.Value & Enable) != 0 && !IsConverting;

        /// <summary>In 256ths of a tick.</summary>
        private ulong Period => Math.Max(ConversionTicks << 8, 0x100 + divider.Value);

        private uint Threshold => Math.Max(fifoControl.Value >> ThresholdBit, 1);

        private uint Raw => When(fifo.Level >= Threshold, 1);

        private uint Masked => Raw & enabled.Value | forced.Value;

        /// <summary>Sets the voltage on one of the five inputs. It outlasts a reset.</summary>
        public void SetInput(int input, double voltage) => ForRenode(() =>
        {
            if (input is < 0 or >= Inputs || voltage is not (>= 0 and <= ReferenceVolts))
            {
                throw new RecoverableException($"The ADC has inputs 0 to {Inputs - 1}, which take 0 to {ReferenceVolts} V");
            }
            CatchUp();
            volts[input] = voltage;
        });

        private protected override void ResetState()
        {
            fifo.Clear();
            (start, fifoErrors) = (null, 0);
        }

        private protected override void FollowClocks() => ticks.SetRate((control.Value & Enable) != 0 ? clocks.AdcHz : 0, timeline.SystemHz);

        private protected override void CatchUp()
        {
            while (start is ulong began && (began >> 8) + ConversionTicks <= Now)
            {
                start = (control.Value & StartMany) != 0 ? began + Period : null;
                Finish();
            }
        }

        private protected override void AfterWrite()
        {
            Lines.Set(Irq, Masked != 0);
            Requests.Notify(DataRequests.Adc);
            bool signals = (fifoControl.Value & Keeps) != 0 && !fifo.IsFull && (enabled.Value != 0 || Requests.IsAwaited(DataRequests.Adc));
            if (signals && start is ulong began)
            {
                alarm.Set(ticks, (began >> 8) + ConversionTicks);
            }
            else if (alarm.IsSet)
            {
                alarm.Cancel();
            }
        }

        private void Control(uint value)
        {
            FollowClocks();
            bool repeats = (value & StartMany) != 0;
            if ((value & Enable) == 0 || !IsConverting)
            {
                start = (value & Enable) == 0 ? null : repeats ? start ?? Now << 8 : (value & StartOnce) != 0 ? Now << 8 : null;
                convertedInput = control["AINSEL"];
            }
        }

        private void Finish()
        {
            if (convertedInput == Sensor && (control.Value & SensorOn) == 0)
            {
                start = null;
                throw control.Refusal("reading the temperature sensor while it is off", "TS_EN");
            }
            result.Value = (uint)Math.Min(Math.Round(volts[convertedInput] / ReferenceVolts * FullScale), FullScale - 1);
            if ((fifoControl.Value & Keeps) != 0 && !fifo.TryAdd((fifoControl.Value & Shifts) != 0 ? result.Value >> 4 : result.Value))
            {
                fifoErrors |= Overflow;
            }

            uint rotation = control.Value >> RotationBit, input = control.Value >> InputBit & 7;
            for (bool isFound = rotation == 0; !isFound; isFound = (rotation >> (int)input & 1) != 0)
            {
                input = (input + 1) % Inputs;
            }
            (convertedInput, control.Value) = (input, control.Value & ~(7u << InputBit) | input << InputBit);
        }

        private uint Take()
        {
            fifoErrors |= When(!fifo.TryTake(out uint sample), Underflow);
            AfterWrite();
            return sample;
        }
    }
}
