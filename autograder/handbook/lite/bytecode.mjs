// Starts a Pyodide much as a student's kernel does, and runs bytecode.py in it.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [folder, highcard, wheels] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${folder}/pyodide.mjs`));
const { packages } = JSON.parse(readFileSync(`${folder}/pyodide-lock.json`));
const pyodide = await loadPyodide({ packages: Object.keys(packages) });
for (const [place, root] of Object.entries({ "/archive": folder, "/highcard/autograder": highcard, "/kernel": wheels })) {
  pyodide.FS.mkdirTree(place);
  pyodide.mountNodeFS(place, root);
}
pyodide.runPython(readFileSync(new URL("bytecode.py", import.meta.url), "utf8"));
pyodide.runPython(`
sys.dont_write_bytecode = True
sys.path += ["/highcard", *map(str, Path("/kernel").glob("*.whl"))]
add_bytecode(Path("/archive"), ["piplite", "pyodide_kernel", "autograder.helper"])
`);
