// Answers JupyterLite's reads of the browser's storage from memory. Writes still go to the storage first.
//
// JupyterLite reads every stored file, whole, to list one folder, and Python has it do so for each import.

/** Only for the one tab that may open the student's files, since a write by another would not be seen. */
export async function readFromMemory(storage) {
  const held = new Map();
  await storage.iterate((model, path) => void held.set(path, model));
  const { setItem, removeItem, clear } = storage;
  const paths = () => [...held.keys()].sort();
  Object.assign(storage, {
    keys: async () => paths(),
    getItem: async (path) => (held.has(path) ? copyOf(held.get(path)) : null),
    async iterate(visit) {
      for (const [index, path] of paths().entries()) {
        const found = visit({ ...held.get(path) }, path, index + 1);
        if (found !== undefined) return found;
      }
    },
    async setItem(path, model) {
      const stored = copyOf(model);
      await setItem.call(storage, path, stored);
      held.set(path, stored);
      return model;
    },
    async removeItem(path) {
      await removeItem.call(storage, path);
      held.delete(path);
    },
    async clear() {
      await clear.call(storage);
      held.clear();
    },
  });
}

/** Text cannot be changed in place, so it is shared. */
const copyOf = (model) => (typeof model.content === "string" ? { ...model } : structuredClone(model));
