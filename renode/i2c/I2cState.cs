using System;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>The bits of IC_RAW_INTR_STAT.</summary>
    [Flags]
    internal enum I2cEvents : uint
    {
        None = 0,
        ReceiveUnderflow = 1,
        ReceiveOverflow = 1 << 1,
        ReceiveFull = 1 << 2,
        TransmitOverflow = 1 << 3,
        TransmitEmpty = 1 << 4,
        ReadRequest = 1 << 5,
        Abort = 1 << 6,
        ReadDone = 1 << 7,
        Activity = 1 << 8,
        Stop = 1 << 9,
        Start = 1 << 10,
        GeneralCall = 1 << 11,
        Restart = 1 << 12,
    }

    /// <summary>The bits of IC_TX_ABRT_SOURCE that the model can set.</summary>
    internal enum I2cAbort
    {
        AddressUnanswered = 0,
        DataUnanswered = 3,
        MasterDisabled = 11,
        ArbitrationLost = 12,
        StaleSlaveData = 13,
        ReadCommandAsSlave = 15,
        ByFirmware = 16,
    }

    internal struct I2cSettings
    {
        public bool IsMaster, IsSlave, MayRestart, WaitsForShifter, HoldsWhenFull, IgnoresOthersStops, AnswersGeneralCall, RefusesData;
        public uint TargetAddress, OwnAddress;
        public uint HighCycles, LowCycles, HoldCycles, SetupCycles;
    }

    /// <summary>What an I2C block's registers and its bus share: the FIFOs, and what has happened.</summary>
    internal sealed class I2cState
    {
        public const uint FifoDepth = 16;

        /// <summary>The flags beside a byte in IC_DATA_CMD.</summary>
        public const uint Reads = 1 << 8, Stops = 1 << 9, Restarts = 1 << 10, IsFirst = 1 << 11;

        private const int FlushCountBit = 23;

        public I2cSettings Settings { get; set; }

        public Fifo ToTransmit { get; } = new(FifoDepth);

        public Fifo Received { get; } = new(FifoDepth);

        public I2cEvents Events { get; set; }

        public uint AbortSource { get; private set; }

        public bool IsEnabled { get; private set; }

        /// <summary>True from a master's START until its STOP, or while a slave is addressed.</summary>
        public bool IsActive { get; private set; }

        /// <summary>A block that has been disabled stays on until its transfer ends.</summary>
        public bool IsOn => IsEnabled || IsActive;

        /// <summary>True until the command last taken from the FIFO has been carried out.</summary>
        public bool IsShifting { get; set; }

        public bool IsAborting { get; set; }

        public bool IsBlocked { get; set; }

        public void Reset()
        {
            IsActive = IsShifting = IsAborting = IsBlocked = false;
            Enable(false);
        }

        public void Enable(bool enable)
        {
            IsEnabled = enable;
            if (!enable)
            {
                ToTransmit.Clear();
                Received.Clear();
                SetActive(IsActive);
            }
        }

        public void SetActive(bool isActive)
        {
            IsActive = isActive;
            Clear(IsOn ? I2cEvents.None : ~I2cEvents.None);
        }

        public void Clear(I2cEvents cleared)
        {
            Events = Events & ~cleared | (IsActive ? I2cEvents.Activity : I2cEvents.None);
            AbortSource = Events.HasFlag(I2cEvents.Abort) ? AbortSource : 0;
        }

        /// <summary>After an abort, the FIFOs stay empty until firmware has cleared it.</summary>
        public void Abort(I2cAbort cause)
        {
            AbortSource = AbortSource & (1 << FlushCountBit) - 1 | 1u << (int)cause | ToTransmit.Level << FlushCountBit;
            (Events, IsShifting, IsAborting) = (Events | I2cEvents.Abort, false, false);
            ToTransmit.Clear();
            Received.Clear();
        }

        public void Give(uint command)
        {
            if (!IsEnabled || AbortSource != 0)
            {
                return;
            }
            if (!Settings.IsMaster && (command & Reads) != 0)
            {
                Abort(Events.HasFlag(I2cEvents.ReadRequest) || IsActive ? I2cAbort.ReadCommandAsSlave : I2cAbort.MasterDisabled);
            }
            else if (!ToTransmit.TryAdd(command))
            {
                Events |= I2cEvents.TransmitOverflow;
            }
        }

        public uint Take()
        {
            Events |= Received.TryTake(out uint entry) || !IsEnabled ? I2cEvents.None : I2cEvents.ReceiveUnderflow;
            return entry;
        }

        public void Receive(uint data, bool isFirst) =>
            Events |= !IsEnabled || Received.TryAdd(data | (isFirst ? IsFirst : 0)) ? I2cEvents.None : I2cEvents.ReceiveOverflow;
    }
}
