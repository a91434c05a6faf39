"""Build the hand-ins of cases.toml: python build.py RELEASE OUT (README.md has the format)."""

import json
import sys
import tomllib
from pathlib import Path

HERE = Path(__file__).parent
ASSIGNMENTS = {"poker": "Homework 7", "blackjack": "Blackjack", "connect4": "Connect 4"}


def read_toml(path):
    return tomllib.loads((HERE / path).read_text(encoding="utf-8"))


def place(cells, cell_id):
    return [cell["id"] for cell in cells].index(cell_id)


def fill_header(cell, case):
    email = case["student"].lower().replace(" ", ".") + "@example.org"
    fields = {"Name": case["student"], "Course": "CS 101", "Assignment": ASSIGNMENTS[case["game"]], "Email": email}
    for label, value in fields.items():
        cell["source"] = cell["source"].replace(f"\n{label}:", f"\n{label}: {value}")


def apply_edit(cells, edit):
    if "replace" in edit:
        cell = cells[place(cells, edit["replace"])]
        old = edit.get("old", cell["source"])
        if cell["source"].count(old) != 1:
            raise ValueError(f"{old!r} is not in {cell['id']} exactly once")
        cell["source"] = cell["source"].replace(old, edit["text"])
        return
    cell = {"cell_type": edit.get("type", "code"), "id": edit["add"], "metadata": {}, "source": edit["text"]}
    if cell["cell_type"] == "code":
        cell.update(execution_count=None, outputs=[])
    if "before" in edit:
        cells.insert(place(cells, edit["before"]), cell)
    elif "after" in edit:
        cells.insert(place(cells, edit["after"]) + 1, cell)
    else:
        cells.append(cell)


def cells_run(cells, order):
    """Return the code cells in the order that the student ran them."""
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    if order is None:
        return code
    tests = [cell for cell in code if cell["source"].startswith("with check(")]
    run = []
    for step in order:
        if step == "tests":
            run += tests
        else:
            first, _, last = step.partition("..")
            run += [cell for cell in code[place(code, first) : place(code, last or first) + 1] if cell not in tests]
    return run


def exported(text):
    import nbformat
    from nbconvert import PythonExporter

    return PythonExporter().from_notebook_node(nbformat.reads(text, as_version=4))[0]


def files_of(case, release_folder):
    """Return {file name: text} for one hand-in, from the folder that holds its game's released notebooks."""
    files = dict(case.get("files", {}))
    for name, answers in read_toml(f"{case['game']}/{case['base']}.toml").items():
        notebook = json.loads((Path(release_folder) / f"{name}.ipynb").read_text(encoding="utf-8"))
        cells = notebook["cells"]
        for cell in cells:
            cell["source"] = answers.get(cell["id"], "".join(cell["source"]))
        for header in (cell for cell in cells if cell["id"] == "header-2"):
            fill_header(header, case)
        for edit in case.get(name, []):
            apply_edit(cells, edit)
        for count, cell in enumerate(cells_run(cells, case.get("order", {}).get(name)), 1):
            cell["execution_count"] = None if case.get("cleared") else count
        for cell in cells:
            cell["source"] = cell["source"].splitlines(keepends=True)
        notebook["metadata"]["language_info"]["version"] = case.get("python", "3.11") + ".0"
        text = json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
        if name in case.get("export", []):
            files[f"{name}.py"] = exported(text)
        else:
            files[f"{name}.ipynb"] = text
    return files


if __name__ == "__main__":
    release, out = map(Path, sys.argv[1:])
    for case in read_toml("cases.toml")["case"]:
        for name, text in files_of(case, release / case["game"]).items():
            path = out / case["game"] / case["name"] / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
