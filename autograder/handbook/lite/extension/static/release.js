// Copies the course's files into the browser's storage, at each visit, and never over a student's edits.
//
// JupyterLite could serve them itself. But then a notebook that was only opened would never be updated, a stored helper
// would hide a mended one, and no stored file could be read while the network is down.
import { decode, encode, fingerprint } from "./files.js";

export const OURS = ".highcard/";
export const RELEASED = `${OURS}released.json`; // by path, the fingerprint of each version that the site has given

async function fetchBytes(base, path) {
  const response = await fetch(new URL(path.split("/").map(encodeURIComponent).join("/"), base), { cache: "no-cache" });
  if (!response.ok) throw new Error(`${path} gave status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

export const fetchRelease = async (base) => JSON.parse(decode(await fetchBytes(base, "release.json")));
export const parseReleased = (bytes) => (bytes ? JSON.parse(decode(bytes)) : {});

export async function installRelease({ assignments, kernel }, base, files) {
  for (const [name, text] of Object.entries(kernel)) await files.write(OURS + name, encode(text));
  const helpers = assignments.map(({ name, helper }) => `${name}/${helper}`);
  const paths = assignments.flatMap(({ name, files }) => files.map((file) => `${name}/${file}`));
  const fetched = await Promise.allSettled(paths.map((path) => fetchBytes(base, `files/${path}`)));
  const released = parseReleased(await files.read(RELEASED));
  for (const [index, path] of paths.entries()) {
    const fresh = fetched[index].value;
    if (!fresh) continue;
    const held = await files.read(path);
    const [latest, own] = [await fingerprint(path, fresh), held && (await fingerprint(path, held))];
    const edited = held && own !== latest && !released[path]?.includes(own);
    released[path] = [...new Set(released[path]).add(latest)];
    if (own === latest || (edited && !helpers.includes(path))) continue;
    if (edited) await files.write(asidePath(path), held);
    await files.write(path, fresh);
  }
  await files.write(RELEASED, encode(JSON.stringify(released)));
  const failed = fetched.find(({ reason }) => reason);
  if (failed) throw failed.reason;
}

/** Where to keep a file that has to give way: outside its assignment's folder, so that hand_in() does not find it. */
export const asidePath = (path, time = new Date()) => `replaced/${stamp(time)}/${path}`;

export function stamp(time) {
  const local = new Date(time - time.getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 19).replace(/[T:]/g, "-");
}
