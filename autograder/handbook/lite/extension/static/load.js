// What JupyterLab asks of a prebuilt extension, written out so that ours needs no build step.
(() => {
  const here = document.currentScript.src;
  let shared;
  const library = async (name) => (await Object.values(shared[name])[0].get())();
  (window._JUPYTERLAB ??= {}).highcard = {
    init: (scope) => void (shared = scope),
    get: async () => {
      const { makePlugins } = await import(new URL("plugins.js", here));
      const plugins = await makePlugins(library);
      return () => plugins;
    },
  };
})();
