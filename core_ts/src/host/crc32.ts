/** zlib's CRC-32, over the UTF-8 of a text. */

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
  return crc;
});

function addByte(crc: number, byte: number): number {
  return (CRC_TABLE[(crc ^ byte) & 0xff] as number) ^ (crc >>> 8);
}

function addWidePoint(start: number, point: number): number {
  const trailing = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
  let crc = addByte(start, (0xff80 >> trailing) | (point >> (6 * trailing)));
  for (let i = trailing - 1; i >= 0; i--) crc = addByte(crc, 0x80 | ((point >> (6 * i)) & 0x3f));
  return crc;
}

/** Goes on from `previous`, the CRC of all text before. */
export type Checksum = (text: string, previous: number) => number;

export const crc32: Checksum = (text, previous) => {
  let crc = ~previous;
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    if (unit < 0x80) crc = addByte(crc, unit);
    else {
      const point = text.codePointAt(i) as number;
      if (point > 0xffff) i++;
      crc = addWidePoint(crc, point);
    }
  }
  return ~crc >>> 0;
};
