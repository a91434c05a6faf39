// Connects our modules to JupyterLab.
import { downloadWork, loadWork } from "./backup.js";
import { makeBar, tell } from "./bar.js";
import { Files, download } from "./files.js";
import { fetchRelease, installRelease } from "./release.js";
import { Saver } from "./saving.js";
import { readFromMemory } from "./storage.js";
import { becomeOnlyTab, usesServiceWorker } from "./tab.js";

const NO_SERVICE_WORKER =
  "Python cannot reach your files here. Use an address that starts with https, in a window that is not private.";

export async function makePlugins(library) {
  const names = ["@jupyterlab/coreutils", "@jupyterlab/docmanager", "@jupyterlab/notebook", "@jupyterlab/services"];
  const [{ PageConfig }, { IDocumentWidgetOpener }, notebook, { IDefaultDrive, KernelConnection }] = await Promise.all(
    names.map(library),
  );
  const { Widget } = await library("@lumino/widgets");
  const base = PageConfig.getBaseUrl();
  const saver = new Saver();

  // Imports, tests of manuals and hand_in() read the saved files, and a cell that freezes the page must lose nothing.
  const saveFirst = {
    id: "highcard:cell-executor",
    autoStart: true,
    provides: notebook.INotebookCellExecutor,
    activate: () => ({
      async runCell(options) {
        await saver.saveAll();
        // A request that the browser has given up on leaves its box behind.
        return notebook.runCell(options).finally(() => boxesIn(options.cell).forEach((box) => box.remove()));
      },
    }),
  };

  const work = {
    id: "highcard:work",
    autoStart: true,
    requires: [IDocumentWidgetOpener, IDefaultDrive],
    activate: async (app, opener, drive) => {
      const files = new Files(app.serviceManager.contents);
      const kernelOf = (widget) => widget.sessionContext?.session?.kernel;
      const busy = () => [...app.shell.widgets("main")].filter((widget) => kernelOf(widget)?.status === "busy");
      let assignments = [];
      const bar = makeBar(new URL("..", base), {
        download: () => downloadWork(files, saver),
        load: (file) => loadWork(file, files, saver, assignments),
        stop: () => Promise.all([...new Set(busy().map(kernelOf))].map((kernel) => kernel.interrupt())),
      });
      app.shell.add(new Widget({ node: bar }), "header");
      opener.opened.connect((_, widget) => saver.watch(widget.context));
      setInterval(() => (bar.querySelector("[name=stop]").disabled = !busy().length), 500);

      // JupyterLite's own interrupt leaves the running cell alone.
      KernelConnection.prototype.interrupt = async function () {
        const views = busy().filter((widget) => kernelOf(widget).id === this.id);
        if (!views.length || views.some(stopAtQuestion)) return;
        await saver.saveAll();
        await this.restart();
        tell("Python was started again. Your notebooks are safe, but you must run their cells again from the top.");
      };

      // hand_in() renames its ZIP into place when it is whole.
      files.contents.fileChanged.connect(async (_, { type, oldValue, newValue }) => {
        const zip = assignments.find((each) => each.zip === newValue?.name)?.zip;
        if (type !== "rename" || !zip || !oldValue.path.endsWith(`.${zip}`)) return;
        download(zip, await files.read(newValue.path));
        tell(`${zip} is in your downloads: hand in the newest one. It is also in the list on the left.`);
      });

      // JupyterLab opens no file until this function has ended.
      if (!(await usesServiceWorker())) return tell(NO_SERVICE_WORKER, "error");
      await becomeOnlyTab(base, () => saver.saveAll());
      navigator.storage.persist?.();
      try {
        await readFromMemory(await drive.storage);
        const release = await fetchRelease(base);
        assignments = release.assignments;
        await installRelease(release, base, files);
      } catch (error) {
        tell(`The course's files could not be brought up to date: ${error.message}. Reload the page.`, "error");
      }
    },
  };
  return [saveFirst, work];
}

const boxesIn = (widget) => [...widget.node.querySelectorAll(".jp-Stdin-input")];

/** A cell that waits for typing can be stopped with no restart: cell_limits.py knows this answer. */
function stopAtQuestion(widget) {
  const box = boxesIn(widget).at(-1);
  if (!box) return false;
  box.value = "(stopped)";
  box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
  return true;
}
