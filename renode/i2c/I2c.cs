using System;
using System.Collections.Generic;
using System.Linq;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>A DW_apb_i2c (datasheet 4.3): its registers, interrupt and DMA requests.</summary>
    public sealed class I2c : WorkingBlock
    {
        private const int FirstIrq = 23;
        private const uint ReceiveDma = 1, TransmitDma = 2;
        private const uint Enable = 1, Abort = 2, Block = 4;
        private const string Interrupts = "RX_UNDER RX_OVER RX_FULL TX_OVER TX_EMPTY RD_REQ TX_ABRT RX_DONE ACTIVITY STOP_DET START_DET GEN_CALL RESTART_DET";
        private const string TenBits = "a 10-bit I2C address", TooShort = "a count below the block's minimum";

        private readonly Pins pins;
        private readonly I2cState state;
        private readonly I2cBus bus;
        private readonly Register control, target, own, spike, hold, setup, refusesData, answersAll;
        private readonly Register[] counts;
        private readonly Register mask, receiveLevel, transmitLevel, enable, dma, transmitDmaLevel, receiveDmaLevel;
        private readonly int irq, transmitRequest, receiveRequest;

        /// <summary>The registers that ignore writes while the block is enabled, and their values.</summary>
        private readonly Dictionary<Register, uint> locked;

        public I2c(int number, Cpu cpu, Clocks clocks, UserPins pins) : base($"I2C{number}", cpu, clocks)
        {
            (this.pins, irq, transmitRequest) = (pins.Pins, FirstIrq + number, number == 0 ? DataRequests.I2c0 : DataRequests.I2c1);
            receiveRequest = transmitRequest + 1;
            state = new I2cState();

            control = Define(0x00, "IC_CON", "MASTER_MODE SPEED:1-2 IC_10BITADDR_SLAVE IC_10BITADDR_MASTER IC_RESTART_EN IC_SLAVE_DISABLE "
                + "STOP_DET_IFADDRESSED TX_EMPTY_CTRL RX_FIFO_FULL_HLD_CTRL STOP_DET_IF_MASTER_ACTIVE", 0x65)
                .Refused("IC_10BITADDR_SLAVE IC_10BITADDR_MASTER", TenBits).Status("STOP_DET_IF_MASTER_ACTIVE").Obeyed();
            target = Define(0x04, "IC_TAR", ":0-9 GC_OR_START SPECIAL", 0x55).Refused("GC_OR_START SPECIAL", "a special I2C command").Obeyed();
            own = Define(0x08, "IC_SAR", ":0-9", 0x55).Obeyed();
            counts = new[] { DefineCount(0x14, "SS_SCL_HCNT", 0x28, 6), DefineCount(0x18, "SS_SCL_LCNT", 0x2F, 8), DefineCount(0x1C, "FS_SCL_HCNT", 6, 6), DefineCount(0x20, "FS_SCL_LCNT", 0xD, 8) };
            hold = Define(0x7C, "IC_SDA_HOLD", "IC_SDA_TX_HOLD:0-15 IC_SDA_RX_HOLD:16-23", 1).Inert("IC_SDA_RX_HOLD", "an edge here takes no time").Obeyed();
            refusesData = Define(0x84, "IC_SLV_DATA_NACK_ONLY", "NACK").Obeyed();
            setup = Define(0x94, "IC_SDA_SETUP", "SDA_SETUP:0-7", 0x64).Obeyed();
            spike = Define(0xA0, "IC_FS_SPKLEN", ":0-7", 7).Obeyed().Only("IC_FS_SPKLEN", cycles => cycles >= 1, TooShort);
            locked = counts.Concat(new[] { control, target, own, hold, refusesData, setup, spike }).ToDictionary(register => register, register => register.Value);
            answersAll = Define(0x98, "IC_ACK_GENERAL_CALL", "ACK_GEN_CALL", 1).Obeyed();
            foreach (Register register in locked.Keys.Append(answersAll))
            {
                register.OnWrite(_ => Configure());
            }

            Define(0x10, "IC_DATA_CMD", "DAT:0-7 CMD STOP RESTART FIRST_DATA_BYTE").Command("DAT CMD STOP RESTART").OnWrite(state.Give).Status(() => Changing(state.Take));
            receiveLevel = Define(0x38, "IC_RX_TL", "RX_TL:0-7").Obeyed();
            transmitLevel = Define(0x3C, "IC_TX_TL", "TX_TL:0-7").Obeyed();
            enable = Define(0x6C, "IC_ENABLE", "ENABLE ABORT TX_CMD_BLOCK").Command("ABORT").Obeyed().OnWrite(Switch);
            enable.OnRead(() => enable.Value | When(state.IsAborting, Abort));
            dma = Define(0x88, "IC_DMA_CR", "RDMAE TDMAE").Obeyed();
            transmitDmaLevel = Define(0x8C, "IC_DMA_TDLR", "DMATDL:0-3").Obeyed();
            receiveDmaLevel = Define(0x90, "IC_DMA_RDLR", "DMARDL:0-3").Obeyed();
            mask = Define(0x30, "IC_INTR_MASK", Prefixed("M_"), 0x8FF).Obeyed();
            DefineStatus();
            bus = new I2cBus(this.pins, number, state, control, UpdateLines);

            // A request stands while its FIFO is past the watermark, so it allows the transfers that bring the FIFO back to that.
            ConnectRequest(transmitRequest, () => When((dma.Value & TransmitDma) != 0 && state.IsEnabled, Excess(transmitDmaLevel.Value + 1, state.ToTransmit.Level)));
            ConnectRequest(receiveRequest, () => When((dma.Value & ReceiveDma) != 0, Excess(state.Received.Level, receiveDmaLevel.Value)));
        }

        internal override bool HasInterposer => true;

        private protected override bool IsWorking => state.IsActive || !state.ToTransmit.IsEmpty;

        private uint RawInterrupts
        {
            get
            {
                bool wantsData = state.ToTransmit.Level <= transmitLevel.Value && !(state.Settings.WaitsForShifter && state.IsShifting);
                bool hasData = state.Received.Level > Math.Min(receiveLevel.Value, I2cState.FifoDepth - 1);
                return (uint)state.Events | When(wantsData && state.IsOn, (uint)I2cEvents.TransmitEmpty) | When(hasData, (uint)I2cEvents.ReceiveFull);
            }
        }

        private protected override void ResetState()
        {
            state.Reset();
            Configure();
        }

        private protected override void CatchUp() => pins.CatchUp();

        private protected override void AfterWrite()
        {
            bus.Schedule(signals: mask.Value != 0 || Requests.IsAwaited(transmitRequest) || Requests.IsAwaited(receiveRequest));
            UpdateLines();
            pins.Plan();
        }

        private static string Prefixed(string prefix) => prefix + Interrupts.Replace(" ", " " + prefix);

        private static uint Excess(uint more, uint less) => more - Math.Min(more, less);

        private Register DefineCount(uint offset, string name, uint reset, uint least) =>
            Define(offset, $"IC_{name}", ":0-15", reset).Obeyed().Only($"IC_{name}", count => count >= least, TooShort);

        private void DefineStatus()
        {
            Define(0x2C, "IC_INTR_STAT", Prefixed("R_")).Status(() => RawInterrupts & mask.Value);
            Define(0x34, "IC_RAW_INTR_STAT", Interrupts).Status(() => RawInterrupts);
            DefineClear(0x40, "INTR", ~I2cEvents.None);
            DefineClear(0xA8, "RESTART_DET", I2cEvents.Restart);
            string[] names = Interrupts.Split(' '), cleared = names[..^1].Except(new[] { "RX_FULL", "TX_EMPTY" }).ToArray();
            for (uint index = 0; index < cleared.Length; index++)
            {
                DefineClear(0x44 + 4 * index, cleared[index], (I2cEvents)(1 << Array.IndexOf(names, cleared[index])));
            }

            Define(0x70, "IC_STATUS", "ACTIVITY TFNF TFE RFNE RFF MST_ACTIVITY SLV_ACTIVITY").Status(() =>
                When(state.IsActive, state.Settings.IsMaster ? 0x21u : 0x41) | When(!state.ToTransmit.IsFull, 2) | When(state.ToTransmit.IsEmpty, 4)
                | When(!state.Received.IsEmpty, 8) | When(state.Received.IsFull, 16));
            Define(0x74, "IC_TXFLR", "TXFLR:0-4").Status(() => state.ToTransmit.Level);
            Define(0x78, "IC_RXFLR", "RXFLR:0-4").Status(() => state.Received.Level);
            Define(0x80, "IC_TX_ABRT_SOURCE", "ABRT_7B_ADDR_NOACK ABRT_10ADDR1_NOACK ABRT_10ADDR2_NOACK ABRT_TXDATA_NOACK ABRT_GCALL_NOACK ABRT_GCALL_READ "
                + "ABRT_HS_ACKDET ABRT_SBYTE_ACKDET ABRT_HS_NORSTRT ABRT_SBYTE_NORSTRT ABRT_10B_RD_NORSTRT ABRT_MASTER_DIS ARB_LOST "
                + "ABRT_SLVFLUSH_TXFIFO ABRT_SLV_ARBLOST ABRT_SLVRD_INTX ABRT_USER_ABRT TX_FLUSH_CNT:23-31").Status(() => state.AbortSource);
            Define(0x9C, "IC_ENABLE_STATUS", "IC_EN SLV_DISABLED_WHILE_BUSY SLV_RX_DATA_LOST").Status(() => When(state.IsOn, 1));
            Define(0xF4, "IC_COMP_PARAM_1", "APB_DATA_WIDTH:0-1 MAX_SPEED_MODE:2-3 HC_COUNT_VALUES INTR_IO HAS_DMA ADD_ENCODED_PARAMS RX_BUFFER_DEPTH:8-15 TX_BUFFER_DEPTH:16-23").Status();
            Define(0xF8, "IC_COMP_VERSION", ":0-31", 0x3230312A).Status();
            Define(0xFC, "IC_COMP_TYPE", ":0-31", 0x44570140).Status();
        }

        /// <summary>A register that clears interrupts when it is read.</summary>
        private void DefineClear(uint offset, string name, I2cEvents events) => Define(offset, $"IC_CLR_{name}", $"CLR_{name}").Status(() => Changing(() =>
        {
            state.Clear(events);
            return 0;
        }));

        private uint Changing(Func<uint> read)
        {
            uint value = read();
            AfterWrite();
            return value;
        }

        private void Switch(uint value)
        {
            if ((value & Enable) != 0 && control.Has("MASTER_MODE") && !control.Has("IC_SLAVE_DISABLE"))
            {
                throw control.Refusal("an I2C block that is both master and slave", "IC_SLAVE_DISABLE");
            }
            if ((value & Enable) == 0 && state.IsActive && !state.Settings.IsMaster)
            {
                throw enable.Refusal("disabling an I2C slave in the middle of a transfer", "ENABLE");
            }
            state.IsAborting |= state.IsEnabled && state.Settings.IsMaster && (value & Abort) != 0;
            state.IsBlocked = (value & Block) != 0;
            state.Enable((value & Enable) != 0);
        }

        private void Configure()
        {
            // The block has no high-speed mode, and takes any SPEED but standard as fast.
            control.Value = control["SPEED"] == 1 ? control.Value : control.Value & ~control.MaskOf("SPEED") | 2 << 1;
            foreach (Register register in locked.Keys.ToArray())
            {
                register.Value = locked[register] = state.IsEnabled ? locked[register] : register.Value;
            }

            // Datasheet 4.3.14.1 gives the times for which SCL is high and low.
            int speed = control["SPEED"] == 1 ? 0 : 2;
            state.Settings = new I2cSettings
            {
                IsMaster = control.Has("MASTER_MODE"),
                IsSlave = !control.Has("IC_SLAVE_DISABLE"),
                MayRestart = control.Has("IC_RESTART_EN"),
                WaitsForShifter = control.Has("TX_EMPTY_CTRL"),
                HoldsWhenFull = control.Has("RX_FIFO_FULL_HLD_CTRL"),
                IgnoresOthersStops = control.Has("STOP_DET_IFADDRESSED"),
                AnswersGeneralCall = answersAll.Value != 0,
                RefusesData = refusesData.Value != 0,
                TargetAddress = target.Value & 0x7F,
                OwnAddress = own.Value & 0x7F,
                HighCycles = counts[speed].Value + spike.Value + 7,
                LowCycles = counts[speed + 1].Value + 1,
                HoldCycles = Math.Max(hold["IC_SDA_TX_HOLD"], 1),
                SetupCycles = Math.Max(setup.Value, 2) - 1,
            };
        }

        private void UpdateLines()
        {
            Lines.Set(irq, (RawInterrupts & mask.Value) != 0);
            Requests.Notify(transmitRequest);
            Requests.Notify(receiveRequest);
        }
    }
}
