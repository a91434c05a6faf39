// Writes and reads ZIP files, each as a Map of path to bytes. Python cannot do it for us, as it may be stuck.
const [FILE, LISTING, END] = [0x04034b50, 0x02014b50, 0x06054b50];
const UTF8_NAMES = 0x800;
const CRC = Array.from({ length: 256 }, (_, value) => {
  for (let bit = 0; bit < 8; bit++) value = (value >>> 1) ^ (value & 1 ? 0xedb88320 : 0);
  return value;
});

const crc32 = (bytes) => ~bytes.reduce((crc, byte) => CRC[(crc ^ byte) & 255] ^ (crc >>> 8), -1) >>> 0;
const short = (number) => [number & 255, (number >>> 8) & 255];
const long = (number) => [...short(number), ...short(number >>> 16)];
const zeros = (count) => Array(count).fill(0);

/** Not compressed. */
export function zip(entries, now = new Date()) {
  const time = (now.getHours() << 11) | (now.getMinutes() << 5) | (now.getSeconds() >> 1);
  const day = ((now.getFullYear() - 1980) << 9) | ((now.getMonth() + 1) << 5) | now.getDate();
  const [pieces, listing] = [[], []];
  let offset = 0;
  for (const [path, bytes] of entries) {
    const name = new TextEncoder().encode(path);
    const facts = [
      [20, UTF8_NAMES, 0, time, day].map(short),
      [crc32(bytes), bytes.length, bytes.length].map(long),
      [name.length, 0].map(short),
    ].flat(2);
    const head = Uint8Array.of(...long(FILE), ...facts, ...name);
    listing.push(...long(LISTING), ...short(20), ...facts, ...zeros(10), ...long(offset), ...name);
    pieces.push(head, bytes);
    offset += head.length + bytes.length;
  }
  const count = short(entries.size);
  const end = [long(END), zeros(4), count, count, long(listing.length), long(offset), zeros(2)].flat();
  return new Blob([...pieces, Uint8Array.from(listing), Uint8Array.from(end)]);
}

export async function unzip(bytes) {
  try {
    return await read(bytes);
  } catch {
    throw new Error("this is not a whole ZIP file. Pick one that Download my work or hand_in() made.");
  }
}

async function read(bytes) {
  const view = new DataView(bytes.buffer);
  const [shortAt, longAt] = [(at) => view.getUint16(at, true), (at) => view.getUint32(at, true)];
  const entries = new Map();
  let end = bytes.length - 22;
  while (longAt(end) !== END) end--;
  for (let left = shortAt(end + 10), at = longAt(end + 16); left > 0; left--) {
    const name = new TextDecoder().decode(bytes.subarray(at + 46, at + 46 + shortAt(at + 28)));
    const path = name.replace(/[\\/]+/g, "/").replace(/^\.?\//, "");
    const head = longAt(at + 42);
    const start = head + 30 + shortAt(head + 26) + shortAt(head + 28);
    let stream = new Blob([bytes.subarray(start, start + longAt(at + 20))]).stream();
    if (shortAt(at + 10)) stream = stream.pipeThrough(new DecompressionStream("deflate-raw"));
    const content = new Uint8Array(await new Response(stream).arrayBuffer());
    if (crc32(content) !== longAt(at + 16)) throw new Error(`${path} is damaged`);
    if (path && !path.endsWith("/")) entries.set(path, content);
    at += 46 + shortAt(at + 28) + shortAt(at + 30) + shortAt(at + 32);
  }
  return entries;
}
