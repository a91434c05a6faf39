// The student's files in the browser's storage, as bytes.
export const encode = (text) => new TextEncoder().encode(text);
export const decode = (bytes) => new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);

export class Files {
  constructor(contents) {
    this.contents = contents;
  }

  /** Every file's path. */
  async list(folder = "") {
    const { content } = await this.contents.get(escaped(folder), { content: true });
    const inside = content.map((entry) => (entry.type === "directory" ? this.list(entry.path) : entry.path));
    return (await Promise.all(inside)).flat();
  }

  /** Null only if there is no such file: a file that cannot be read must not be taken for a free place. */
  async read(path) {
    const model = await this.contents.get(escaped(path), { content: true }).catch(nullIfMissing);
    if (!model) return null;
    if (model.format === "base64") return Uint8Array.from(atob(model.content), (letter) => letter.charCodeAt(0));
    return encode(model.format === "json" ? JSON.stringify(model.content, null, 1) : model.content);
  }

  async write(path, bytes) {
    const steps = path.split("/");
    for (let depth = 1; depth < steps.length; depth++) {
      const folder = steps.slice(0, depth).join("/");
      if (!(await this.contents.get(escaped(folder)).catch(nullIfMissing)))
        await this.contents.save(escaped(folder), { type: "directory", format: "json" });
    }
    await this.contents.save(escaped(path), asModel(path, bytes));
  }
}

function nullIfMissing(error) {
  if (error.response?.status === 404) return null;
  throw error;
}

const escaped = (path) => path.replaceAll("%", "%25"); // JupyterLite decodes each path, as if it were an address

export const isDamaged = (path, bytes) => path.endsWith(".ipynb") && !asModel(path, bytes).content?.cells;

function asModel(path, bytes) {
  try {
    if (!path.endsWith(".ipynb")) return { format: "text", content: decode(bytes) };
    return { format: "json", content: JSON.parse(decode(bytes).trimStart()) }; // which also drops a byte order mark
  } catch {
    return { format: "base64", content: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")) };
  }
}

/** The same for two versions of a file that nobody has edited. Running a notebook's cells is no edit. */
export async function fingerprint(path, bytes) {
  const { format, content } = asModel(path, bytes);
  const cells = content?.cells?.map((cell) => [cell.cell_type, [cell.source].flat().join("")]);
  const hash = await crypto.subtle.digest("SHA-256", encode(JSON.stringify([format, cells ?? content])));
  return btoa(String.fromCharCode(...new Uint8Array(hash)));
}

export function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/zip" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 600_000);
}
