using System;
using System.Linq;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>PIO0 or PIO1 (datasheet 3.7): the registers, interrupts and DMA requests of four state machines.</summary>
    public sealed class Pio : WorkingBlock
    {
        private const int FirstIrq = 7;
        private const string Interrupts = "SM0_RXNEMPTY SM1_RXNEMPTY SM2_RXNEMPTY SM3_RXNEMPTY SM0_TXNFULL SM1_TXNFULL SM2_TXNFULL SM3_TXNFULL SM0 SM1 SM2 SM3";
        private const string Reserved = "a reserved count of pins";

        // A load of FSTAT straight after a store to SMx_INSTR does not show that instruction's effect. No document says so, but
        // pico-examples' PIO I2C recovers from a NAK only if the SDK's pio_sm_drain_tx_fifo goes round once more for that reason.
        private const ulong StaleStatusCycles = 2;

        private readonly Pins pins;
        private readonly PioEngine engine;
        private readonly StateMachine[] machines;
        private readonly Action[] configurers;
        private readonly (Register Enabled, Register Forced)[] masks = new (Register, Register)[2];
        private readonly int irq, firstRequest;
        private uint raisedLines, staleStatus;
        private ulong freshStatusCycle;

        public Pio(int number, Cpu cpu, Clocks clocks, UserPins pins) : base($"PIO{number}", cpu, clocks)
        {
            (this.pins, irq, firstRequest) = (pins.Pins, FirstIrq + 2 * number, number == 0 ? DataRequests.Pio0 : DataRequests.Pio1);
            engine = new PioEngine(this.pins, Title, PinFunction.Pio0 + (uint)number, line => Requests.Notify(firstRequest + line), UpdateLines);
            machines = engine.Machines;

            Define(0x00, "CTRL", "SM_ENABLE:0-3 SM_RESTART:4-7 CLKDIV_RESTART:8-11").Obeyed("SM_ENABLE").Command().OnWrite(Control);
            Define(0x04, "FSTAT", "RXFULL:0-3 RXEMPTY:8-11 TXFULL:16-19 TXEMPTY:24-27")
                .Status(() => this.pins.Now < freshStatusCycle ? staleStatus : ReadFifoStatus());
            Define(0x08, "FDEBUG", "RXSTALL:0-3 RXUNDER:8-11 TXOVER:16-19 TXSTALL:24-27").Command().OnRead(() => engine.FifoErrors).OnWrite(bits =>
            {
                engine.FifoErrors &= ~bits;
                engine.Wake(); // a machine that is still stalled sets its flag again
            });
            Define(0x0C, "FLEVEL", "TX0:0-3 RX0:4-7 TX1:8-11 RX1:12-15 TX2:16-19 RX2:20-23 TX3:24-27 RX3:28-31").Status(ReadFifoLevels);
            Define(0x30, "IRQ", ":0-7").Command().OnRead(() => engine.Flags).OnWrite(bits => engine.SetFlags(engine.Flags & ~bits));
            Define(0x34, "IRQ_FORCE", ":0-7").Command().OnWrite(bits => engine.SetFlags(engine.Flags | bits));
            Define(0x38, "INPUT_SYNC_BYPASS").Obeyed().OnWrite(bits => engine.Bypassed = bits);
            Define(0x3C, "DBG_PADOUT").Status(() => engine.Outputs & Pins.All);
            Define(0x40, "DBG_PADOE").Status(() => engine.Enables & Pins.All);
            Define(0x44, "DBG_CFGINFO", "FIFO_DEPTH:0-5 SM_COUNT:8-11 IMEM_SIZE:16-21", PioEngine.MemoryWords << 16 | PioEngine.MachineCount << 8 | StateMachine.FifoDepth).Status();
            foreach (int address in Enumerable.Range(0, PioEngine.MemoryWords))
            {
                Define(0x48 + 4 * (uint)address, $"INSTR_MEM{address}", ":0-15").Command().OnWrite(word =>
                {
                    engine.Memory[address] = new PioInstruction(word);
                    engine.Reconfigure();
                });
            }
            configurers = Array.ConvertAll(machines, DefineMachine);

            Define(0x128, "INTR", Interrupts).Status(() => RawInterrupts);
            foreach (int line in Enumerable.Range(0, masks.Length))
            {
                uint offset = 0x12C + 12 * (uint)line;
                masks[line] = (Define(offset, $"IRQ{line}_INTE", Interrupts).Obeyed(), Define(offset + 4, $"IRQ{line}_INTF", Interrupts).Obeyed());
                Define(offset + 8, $"IRQ{line}_INTS", Interrupts).Status(() => Masked(line));
            }
        }

        private protected override bool IsWorking => Array.Exists(machines, machine => machine.IsEnabled);

        private uint RawInterrupts
        {
            get
            {
                uint bits = (engine.Flags & 0xF) << 8;
                foreach (StateMachine machine in machines)
                {
                    bits |= (When(!machine.Received.IsEmpty, 1) | When(!machine.ToTransmit.IsFull, 1 << 4)) << machine.Number;
                }
                return bits;
            }
        }

        private protected override void ResetState()
        {
            engine.Reset();
            Array.ForEach(configurers, configure => configure());
            freshStatusCycle = 0;
        }

        private protected override void CatchUp() => pins.CatchUp();

        private protected override void AfterWrite()
        {
            UpdateLines();
            engine.Schedule(signals: (masks[0].Enabled.Value | masks[1].Enabled.Value) != 0 || (Requests.Awaited >> firstRequest & 0xFF) != 0);
            pins.Plan();
        }

        /// <summary>Returns what passes the machine its settings.</summary>
        private Action DefineMachine(StateMachine machine)
        {
            (int number, uint offset) = (machine.Number, 0xC8 + 0x18 * (uint)machine.Number);
            Define(0x10 + 4 * (uint)number, $"TXF{number}").Command().OnWrite(machine.Give);
            Define(0x20 + 4 * (uint)number, $"RXF{number}").Status(() =>
            {
                uint word = machine.Take();
                AfterWrite();
                return word;
            });
            ConnectRequest(firstRequest + number, () => machine.ToTransmit.Room);
            ConnectRequest(firstRequest + PioEngine.MachineCount + number, () => machine.Received.Level);

            Register divider = Define(offset, $"SM{number}_CLKDIV", "FRAC:8-15 INT:16-31", 0x10000);
            Register execution = Define(offset + 0x04, $"SM{number}_EXECCTRL",
                "STATUS_N:0-3 STATUS_SEL WRAP_BOTTOM:7-11 WRAP_TOP:12-16 OUT_STICKY INLINE_OUT_EN OUT_EN_SEL:19-23 JMP_PIN:24-28 SIDE_PINDIR SIDE_EN EXEC_STALLED", 0x1F000)
                .Status("EXEC_STALLED", () => When(machine.IsForcedStalled, 1u << 31));
            Register shifting = Define(offset + 0x08, $"SM{number}_SHIFTCTRL",
                "AUTOPUSH:16 AUTOPULL IN_SHIFTDIR OUT_SHIFTDIR PUSH_THRESH:20-24 PULL_THRESH:25-29 FJOIN_TX FJOIN_RX", 0xC0000);
            Define(offset + 0x0C, $"SM{number}_ADDR", ":0-4").Status(() => machine.Pc);
            Define(offset + 0x10, $"SM{number}_INSTR", ":0-15").Command().OnRead(() => engine.Memory[machine.Pc].Word).OnWrite(word => Force(machine, word));
            Register mapping = Define(offset + 0x14, $"SM{number}_PINCTRL",
                "OUT_BASE:0-4 SET_BASE:5-9 SIDESET_BASE:10-14 IN_BASE:15-19 OUT_COUNT:20-25 SET_COUNT:26-28 SIDESET_COUNT:29-31", 0x14000000);
            foreach (Register register in new[] { divider, execution, shifting, mapping })
            {
                register.Obeyed().OnWrite(_ => Configure());
            }
            mapping.Only("OUT_COUNT", count => count <= 32, Reserved).Only("SET_COUNT", count => count <= 5, Reserved).Only("SIDESET_COUNT", count => count <= 5, Reserved);
            return Configure;

            void Configure()
            {
                machine.Configure(new PioSettings(divider, execution, shifting, mapping));
                engine.Reconfigure();
            }
        }

        private void Force(StateMachine machine, uint word)
        {
            engine.Force(machine, new PioInstruction(word));
            (staleStatus, freshStatusCycle) = (ReadFifoStatus(), pins.Now + StaleStatusCycles + 1);
        }

        private void Control(uint value)
        {
            foreach (StateMachine machine in machines)
            {
                uint bits = value >> machine.Number;
                machine.Control(enable: (bits & 1) != 0, restart: (bits & 1 << 4) != 0, restartDivider: (bits & 1 << 8) != 0);
            }
            engine.Reconfigure();
        }

        private uint ReadFifoStatus()
        {
            uint bits = 0;
            foreach (StateMachine machine in machines)
            {
                (Fifo received, Fifo toTransmit) = (machine.Received, machine.ToTransmit);
                bits |= (When(received.IsFull, 1) | When(received.IsEmpty, 1 << 8) | When(toTransmit.IsFull, 1 << 16) | When(toTransmit.IsEmpty, 1 << 24)) << machine.Number;
            }
            return bits;
        }

        private uint ReadFifoLevels() => machines.Aggregate(0u, (bits, machine) => bits | (machine.ToTransmit.Level | machine.Received.Level << 4) << 8 * machine.Number);

        private uint Masked(int line) => (masks[line].Enabled.Value == 0 ? 0 : RawInterrupts & masks[line].Enabled.Value) | masks[line].Forced.Value;

        private void UpdateLines()
        {
            uint raised = When(Masked(0) != 0, 1) | When(Masked(1) != 0, 2);
            if (raised != raisedLines)
            {
                raisedLines = raised;
                Lines.Set(irq, (raised & 1) != 0);
                Lines.Set(irq + 1, (raised & 2) != 0);
            }
        }
    }
}
