// Runs PIO programs on rp2040js's state machine, for test_pio_reference.py.
// The argument is rp2040js's folder. In: a JSON list of cases. Out: for each, its state after every instruction.
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';

const { RPPIO } = await import(pathToFileURL(`${process.argv[2]}/dist/esm/peripherals/pio.js`));
const ignore = () => {};

function run({ machine: number, inputs, writes, cycles }) {
  const gpio = Array.from({ length: 30 }, (_, pin) => ({ inputValue: Boolean((inputs >> pin) & 1) }));
  const pio = new RPPIO({ gpio, gpioValues: inputs, setInterrupt: ignore, dma: { setDREQ: ignore, clearDREQ: ignore } }, 'PIO', 0, 0);
  const machine = pio.machines[number];
  machine.restart();
  for (const [offset, value] of writes) {
    pio.writeUint32(offset, value);
  }
  const steps = [];
  for (machine.cycles = 0; machine.cycles < cycles && !machine.waiting; ) {
    const cycle = machine.cycles;
    machine.step();
    const levels = [machine.txFIFO.itemCount, machine.rxFIFO.itemCount];
    steps.push({ cycle, state: [machine.pc, pio.pinValues, pio.pinDirections, pio.irq, ...levels] });
  }
  const registers = [machine.inputShiftReg, machine.x, machine.y, machine.outputShiftReg].map((word) => word >>> 0);
  return { steps, received: machine.rxFIFO.items, registers, stalled: machine.waiting };
}

console.log(JSON.stringify(JSON.parse(readFileSync(0)).map(run)));
