// Saves every open file soon after it changes.
//
// JupyterLab's own autosave waits for minutes, and forgets a change that is made while it saves.
const DELAY = 500; // milliseconds

export class Saver {
  open = new Set(); // JupyterLab's "contexts": one for each open file
  unsaved = new Set();
  #timer = null;
  #last = Promise.resolve();
  #next = null;

  constructor() {
    document.addEventListener("visibilitychange", () => this.saveAll());
    addEventListener("beforeunload", (event) => {
      if ([...this.open].some(({ model }) => model.dirty)) event.preventDefault();
      this.saveAll();
    });
  }

  async watch(context) {
    await context.ready;
    if (this.open.has(context)) return;
    this.open.add(context);
    context.disposed.connect(() => [this.open, this.unsaved].forEach((set) => set.delete(context)));
    const changed = () => {
      this.unsaved.add(context);
      this.#timer ??= setTimeout(() => this.saveAll(), DELAY);
    };
    context.model.contentChanged.connect(changed);
    if (context.model.dirty) changed();
  }

  /** Calls that come together share one save, so that cells which wait for it still run in their order. */
  saveAll() {
    return (this.#last = this.#next ??= this.#last.then(() => this.#save()));
  }

  async #save() {
    clearTimeout(this.#timer);
    this.#timer = this.#next = null;
    for (const context of [...this.unsaved]) {
      this.unsaved.delete(context);
      await context.save().catch(() => context.isDisposed || this.unsaved.add(context)); // JupyterLab shows the error
    }
  }

  /** Shows what is now stored under this path, if that file is open. */
  async reopen(path) {
    await [...this.open].find((context) => context.path === path)?.revert();
  }
}
