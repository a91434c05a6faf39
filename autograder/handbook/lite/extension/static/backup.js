// "Download my work" and "Load my work".
import { download, encode, fingerprint, isDamaged } from "./files.js";
import { OURS, RELEASED, asidePath, parseReleased, stamp } from "./release.js";
import { unzip, zip } from "./zip.js";

const CLUTTER = /(^|\/)(\.[^/]*|__MACOSX|__pycache__)(\/|$)/;

export async function downloadWork(files, saver) {
  await saver.saveAll();
  const entries = new Map();
  for (const path of await files.list())
    if (path === RELEASED || !path.startsWith(OURS)) entries.set(path, await files.read(path));
  for (const { path, model } of saver.unsaved) entries.set(path, encode(model.toString())); // the storage is full
  const name = `my-work-${stamp(new Date())}.zip`;
  download(name, zip(entries));
  return `${name} is in your downloads. It holds all your files, and is not the ZIP to hand in.`;
}

/** Takes each file that the student has made or changed. What it replaces is kept, if that was their work too. */
export async function loadWork(upload, files, saver, assignments) {
  const entries = placed(await unzip(new Uint8Array(await upload.arrayBuffer())), assignments);
  await saver.saveAll();
  const records = [await files.read(RELEASED), entries.get(RELEASED)].map(parseReleased);
  const isReleased = (path, print) => records.some((record) => record[path]?.includes(print));
  const madeByUs = assignments.flatMap(({ name, helper, zip }) => [`${name}/${helper}`, `${name}/${zip}`]);
  const [loaded, replaced, damaged, now] = [[], [], [], new Date()];
  for (const [path, bytes] of entries) {
    if (CLUTTER.test(path) || madeByUs.includes(path)) continue;
    if (isDamaged(path, bytes)) {
      damaged.push(path);
      continue;
    }
    const held = await files.read(path);
    const [theirs, own] = [await fingerprint(path, bytes), held && (await fingerprint(path, held))];
    if (theirs === own || (held && isReleased(path, theirs))) continue;
    if (held && !isReleased(path, own)) {
      await files.write(asidePath(path, now), held);
      replaced.push(path);
    }
    await files.write(path, bytes);
    await saver.reopen(path);
    loaded.push(path);
  }
  const said = [loaded.length ? `Loaded ${listed(loaded)}.` : `${upload.name} holds no new work.`];
  if (damaged.length) said.push(`Left out, as damaged: ${listed(damaged)}.`);
  if (replaced.length) said.push(`What you had here in ${listed(replaced)} is kept in ${asidePath("", now)}`);
  return said.join(" ");
}

const listed = (paths) => (paths.length > 6 ? `${paths.length} files` : paths.join(", "));

/** By their paths here. A ZIP that was made again may have a folder round it, and a hand-in has no folder at all. */
function placed(entries, assignments) {
  const paths = [...entries.keys()];
  const moved = (from, to) =>
    new Map([...entries].map(([path, bytes]) => [path.startsWith(from) ? to + path.slice(from.length) : path, bytes]));
  const endingIn = (end) => paths.filter((path) => `/${path}`.endsWith(`/${end}`) && !path.startsWith("__MACOSX"));
  const roots = (ends) => ends.flatMap((end) => endingIn(end).map((path) => path.slice(0, -end.length)));
  const shortest = (texts) => texts.toSorted((a, b) => a.length - b.length)[0];
  const notebooks = ({ files }) => files.filter((file) => file.endsWith(".ipynb"));

  const whole = roots([RELEASED, ...assignments.flatMap((each) => notebooks(each).map((n) => `${each.name}/${n}`))]);
  if (whole.length) return moved(shortest(whole), "");
  const [best, next] = assignments
    .map((each) => ({ name: each.name, found: roots(notebooks(each)) }))
    .toSorted((a, b) => b.found.length - a.found.length);
  if (!best?.found.length) throw new Error("this ZIP holds none of the course's notebooks.");
  if (best.found.length === next?.found.length)
    throw new Error(`its notebooks could belong to ${best.name} or ${next.name}. Zip them in a folder of that name.`);
  return moved(shortest(best.found), `${best.name}/`);
}
