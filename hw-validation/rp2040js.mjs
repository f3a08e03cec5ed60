// Boots a flash image in rp2040js, and joins its USB CDC to standard input and output.
// Usage: node rp2040js.mjs PACKAGE_FOLDER BOOT_ROM FLASH
import { readFileSync, writeSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [packageFolder, romFile, flashFile] = process.argv.slice(2);
const { Simulator, USBCDC, ConsoleLogger, LogLevel } = await import(
  pathToFileURL(`${packageFolder}/dist/esm/index.js`)
);

const simulator = new Simulator();
const chip = simulator.rp2040;
chip.logger = new ConsoleLogger(LogLevel.Error, false);
chip.loadBootrom(new Uint32Array(new Uint8Array(readFileSync(romFile)).buffer));
chip.flash.set(readFileSync(flashFile));
chip.core.PC = 0x10000000; // its SSI cannot serve the boot ROM, so this starts at boot stage 2

const cdc = new USBCDC(chip.usbCtrl);
const waiting = [];
let connected = false;

// Its FIFO drops what does not fit, where a real host would wait.
function feed() {
  while (connected && waiting.length > 0 && !cdc.txFIFO.full) {
    cdc.sendSerialByte(waiting.shift());
  }
}

cdc.onDeviceConnected = () => (connected = true);
cdc.onSerialData = (bytes) => writeSync(1, bytes);
const onEndpointRead = chip.usbCtrl.onEndpointRead;
chip.usbCtrl.onEndpointRead = (endpoint, size) => {
  feed();
  onEndpointRead(endpoint, size);
};

process.stdin.on("data", (bytes) => waiting.push(...bytes));
process.stdin.on("end", () => process.exit());
process.stdin.on("error", () => process.exit());

// Its loop runs a million instructions at a time, and lets input in between.
const execute = simulator.execute.bind(simulator);
simulator.execute = () => {
  feed();
  execute();
};
simulator.execute();
