/** zlib's CRC-32 of a text, for the page as a host. The kernel's own cannot count on TextEncoder. */

const encoder = new TextEncoder();
const BYTES_AT_ONCE = 4;
const bytes = new Uint8Array(2 ** 15);
const words = new DataView(bytes.buffer);

/** Entry `256 * n + byte` is the CRC of that byte followed by n zeros. */
const TABLE = Int32Array.from({ length: 256 * BYTES_AT_ONCE }, (_, entry) => {
  let crc = entry & 0xff;
  for (let bits = 8 * ((entry >> 8) + 1); bits > 0; bits--) {
    crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
  }
  return crc;
});

const look = (zeros: number, byte: number) => TABLE[(zeros << 8) | (byte & 0xff)] as number;

function addBytes(start: number, count: number): number {
  let crc = start;
  let i = 0;
  for (; i + BYTES_AT_ONCE <= count; i += BYTES_AT_ONCE) {
    const word = crc ^ words.getInt32(i, true);
    crc = look(3, word) ^ look(2, word >> 8) ^ look(1, word >> 16) ^ look(0, word >> 24);
  }
  for (; i < count; i++) crc = look(0, crc ^ words.getUint8(i)) ^ (crc >>> 8);
  return crc;
}

export function checksum(text: string, previous: number): number {
  let crc = ~previous;
  for (let rest = text; rest !== ""; ) {
    const { read, written } = encoder.encodeInto(rest, bytes);
    crc = addBytes(crc, written);
    rest = rest.slice(read);
  }
  return ~crc >>> 0;
}
