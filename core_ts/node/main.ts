/** The `ts` host as a program: one JSON line in, one JSON line out, until its input ends. */

import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import zlib from "node:zlib";
import { answerLine } from "../src/host/requests.ts";
import { createKernel } from "../src/kernel.ts";
import { watchHeap } from "../src/runtime/meter.ts";

/** The build fills this in. */
declare const LIBRARY_SOURCE: string;

const NEWLINE = 0x0a;

/** Garbage does not count, so it is collected before the answer is yes. */
function heapExceeds(bytes: number): boolean {
  if (getHeapStatistics().used_heap_size <= bytes) return false;
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
  return getHeapStatistics().used_heap_size > 0.75 * bytes;
}

watchHeap(heapExceeds);
// Node has had zlib.crc32 since 20.15.
const handle = createKernel({ library: LIBRARY_SOURCE, checksum: zlib.crc32 });
let pending: Buffer[] = [];

function answerPending(): void {
  const line = Buffer.concat(pending).toString();
  pending = [];
  if (line.trim() !== "") process.stdout.write(`${answerLine(handle, line)}\n`);
}

// Not readline: it also ends a line at U+2028, which JSON allows inside a string.
process.stdin.on("data", (chunk: Buffer) => {
  let start = 0;
  for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
    pending.push(chunk.subarray(start, end));
    answerPending();
    start = end + 1;
  }
  pending.push(chunk.subarray(start));
});
process.stdin.on("end", answerPending);
// Whoever asked has gone away.
process.stdout.on("error", () => process.exit());
