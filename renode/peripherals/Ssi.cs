using System.Collections.Generic;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// The SSI (datasheet 4.10), which talks to the flash chip. The boot ROM and the SDK send bytes
    /// through it, which take no time; what boot stage 2 leaves in it sets the cost of a miss.
    /// </summary>
    public sealed class Ssi : RegisterBlock
    {
        private const uint BothWaysMode = 0, EepromReadMode = 3;
        private const uint TransmitNotFullAndEmpty = 6, ReceiveNotEmpty = 8, ReceiveFull = 16;
        private const int FifoDepth = 16;
        private const string Interrupts = "the SSI's interrupt", Analogue = "the wires to the flash chip have no delay";

        private readonly FlashCache cache;
        private readonly FlashChip chip;
        private readonly Register control, frames, enabled, divider, data, spiControl;
        private readonly Queue<uint> replies = new();
        private bool pinsCarryData = true;
        private bool? forcedSelect;

        // A program that starts in SRAM skips the boot ROM, so SER starts with the flash chip chosen, as the boot ROM would leave it.
        private bool chipIsChosen = true;

        public Ssi(Cpu cpu) : base("SSI")
        {
            (cache, chip) = (cpu.Chip.Bus.Cache, new FlashChip(cpu.Chip.Bus.Map));
            enabled = Define(0x08, "SSIENR", "SSI_EN").Obeyed().OnWrite(on =>
            {
                if (on == 0)
                {
                    replies.Clear();
                    EndTransfer();
                }
                Configure();
            });
            control = WhileDisabled(Define(0x00, "CTRLR0", "DFS:0-3 FRF:4-5 SCPH SCPOL TMOD:8-9 SLV_OE SRL CFS:12-15 DFS_32:16-20 SPI_FRF:21-22 SSTE:24")
                .Obeyed("SCPH SCPOL TMOD DFS_32 SPI_FRF").Inert("DFS SLV_OE CFS", "a 32-bit SPI master does not use it"));
            frames = WhileDisabled(Define(0x04, "CTRLR1", "NDF:0-15").Obeyed());
            divider = WhileDisabled(Define(0x14, "BAUDR", "SCKDV:0-15").Obeyed());
            spiControl = WhileDisabled(Define(0xF4, "SPI_CTRLR0", "TRANS_TYPE:0-1 ADDR_L:2-5 INST_L:8-9 WAIT_CYCLES:11-15 SPI_DDR_EN INST_DDR_EN SPI_RXDS_EN XIP_CMD:24-31", 0x03000000)
                .Obeyed("TRANS_TYPE ADDR_L INST_L WAIT_CYCLES XIP_CMD"));
            Define(0x10, "SER", ":0").Obeyed().OnWrite(chosen =>
            {
                chipIsChosen = chosen != 0;
                Configure();
            });
            Define(0x0C, "MWCR", "MWMOD MDD MHS").Refused(null, "Microwire");
            Define(0xF0, "RX_SAMPLE_DLY", "RSD:0-7").Inert(Analogue);
            Define(0xF8, "TXD_DRIVE_EDGE", "TDE:0-7").Inert(Analogue);

            Define(0x20, "TXFLR", "TFTFL:0-7").Status();
            Define(0x24, "RXFLR", "RXTFL:0-7").Status(() => (uint)replies.Count);
            Define(0x28, "SR", "BUSY TFNF TFE RFNE RFF TXE DCOL").Status(ReadStatus);
            data = Define(0x60, "DR0", "DR:0-31").Command().OnRead(Receive).OnWrite(Send);

            DefineInterruptsAndDma();
            Define(0x58, "IDR", "IDCODE:0-31", 0x51535049).Status();
            Define(0x5C, "SSI_VERSION_ID", "SSI_COMP_VERSION:0-31", 0x3430312A).Status();
        }

        internal override bool HasInterposer => true;

        /// <summary>The flash chip takes SPI modes 0 and 3, and the flash clock needs an even divider.</summary>
        private bool HasClock => control["SCPH"] == control["SCPOL"] && divider.Value != 0 && divider.Value % 2 == 0;

        public override void Reset()
        {
            base.Reset();
            replies.Clear();
            chip.Deselect();
            chipIsChosen = true;
            Configure();
        }

        /// <summary>For IO_QSPI, which may hold the flash chip selected or deselected; null leaves that to the SSI.</summary>
        internal void Connect(bool carriesData, bool? forcedSelect)
        {
            if (forcedSelect != this.forcedSelect)
            {
                chip.Deselect();
            }
            (pinsCarryData, this.forcedSelect) = (carriesData, forcedSelect);
            Configure();
        }

        private void DefineInterruptsAndDma()
        {
            Define(0x18, "TXFTLR", "TFT:0-7").Refused(null, Interrupts);
            Define(0x1C, "RXFTLR", "RFT:0-7").Refused(null, Interrupts);
            Define(0x2C, "IMR", "TXEIM TXOIM RXUIM RXOIM RXFIM MSTIM").Refused(null, Interrupts);
            Define(0x30, "ISR", "TXEIS TXOIS RXUIS RXOIS RXFIS MSTIS").Status();
            Define(0x34, "RISR").Lacking(Interrupts);
            string[] clears = { "TXOICR", "RXOICR", "RXUICR", "MSTICR" };
            for (uint index = 0; index < clears.Length; index++)
            {
                Define(0x38 + 4 * index, clears[index]).Lacking(Interrupts);
            }
            Define(0x48, "ICR", ":0").Status();
            Define(0x4C, "DMACR", "RDMAE TDMAE").Refused(null, "DMA");
            Define(0x50, "DMATDLR", "DMATDL:0-7").Refused(null, "DMA");
            Define(0x54, "DMARDLR", "DMARDL:0-7").Refused(null, "DMA");
        }

        /// <summary>Refuses a change of settings while the SSI is enabled. Datasheet 4.10 has it disabled during set-up.</summary>
        private Register WhileDisabled(Register register)
        {
            foreach (Field field in System.Array.FindAll(register.Fields, field => field.Treatment == Treatment.Obeyed))
            {
                register.Only(field.Name, value => enabled.Value == 0 || value == field.In(register.Value), "setting the SSI up while it is enabled");
            }
            return register;
        }

        private void Configure()
        {
            bool isReady = enabled.Value != 0 && HasClock && chipIsChosen && pinsCarryData && forcedSelect == null
                && control["TMOD"] == EepromReadMode && control["DFS_32"] == 31 && frames.Value == 0;
            cache.Read = isReady && ClocksOfRead() is uint clocks ? new FlashRead(clocks, divider.Value) : null;
        }

        /// <summary>
        /// The flash clocks of one XIP read: an instruction, an address with its mode bits, dummy clocks, and 32 bits of data.
        /// Null if the flash chip would not understand these settings as a read.
        /// </summary>
        private uint? ClocksOfRead()
        {
            uint lanes = 1u << (int)control["SPI_FRF"];
            uint wideParts = spiControl["TRANS_TYPE"]; // neither, the address, or both go on all lanes
            uint addressLanes = wideParts == 0 ? 1 : lanes;
            uint addressClocks = 4 * spiControl["ADDR_L"] / addressLanes + spiControl["WAIT_CYCLES"];

            // With no instruction, XIP_CMD is the mode bits that keep the chip in its last dual or quad read.
            (uint command, uint commandClocks) = spiControl["INST_L"] switch
            {
                0 when (spiControl["XIP_CMD"] & 0x30) == 0x20 => (lanes == 4 ? 0xEBu : 0xBB, 0u),
                2 when wideParts < 2 || lanes == 1 => (spiControl["XIP_CMD"], 8u),
                _ => (0u, 0u),
            };
            return FlashChip.FormOfRead(command) == (addressLanes, lanes, addressClocks) ? commandClocks + addressClocks + 32 / lanes : null;
        }

        // Left to itself, the SSI deselects the chip once it has nothing more to send.
        private void EndTransfer()
        {
            if (forcedSelect == null)
            {
                chip.Deselect();
            }
        }

        private uint ReadStatus()
        {
            EndTransfer();
            return TransmitNotFullAndEmpty | When(replies.Count > 0, ReceiveNotEmpty) | When(replies.Count == FifoDepth, ReceiveFull);
        }

        private uint Receive() => control["TMOD"] == EepromReadMode && enabled.Value != 0
            ? throw control.Refusal("reading flash through the SSI's FIFO in this mode", "TMOD")
            : replies.TryDequeue(out uint reply) ? reply : 0;

        private void Send(uint value)
        {
            // Boot stage 2 starts one read in EEPROM mode, to put the chip in continuous mode, and discards its data.
            if (enabled.Value == 0 || control["TMOD"] == EepromReadMode)
            {
                return;
            }
            string? unsupported = control["TMOD"] != BothWaysMode ? "TMOD" : control["DFS_32"] != 7 ? "DFS_32" : control["SPI_FRF"] != 0 ? "SPI_FRF" : null;
            if (unsupported != null)
            {
                throw control.Refusal("a flash command in other than serial bytes that go both ways", unsupported);
            }

            // To leave XIP, the boot ROM clocks the chip with its own drivers off.
            if (!chipIsChosen || !HasClock || !pinsCarryData && value != 0)
            {
                throw data.Refusal("a flash command with the chip's select, clock or pins not set up");
            }
            byte reply = forcedSelect == false ? (byte)0 : chip.Exchange((byte)value);
            if (replies.Count < FifoDepth)
            {
                replies.Enqueue(reply);
            }
        }
    }
}
