"""Programs to look for copies among: independent ones, disguised ones, and a class of invented ones."""

import ast
import builtins
import json
import random
import tomllib
from collections.abc import Iterator
from typing import Any

from autograder.course.load import BUILT_IN
from autograder.kit.analysis.magics import parse_cell

Files = dict[str, list[str]]  # each file's code cells
DEAD_LINES = ["unused_{} = 0", "pass", "if False:\n    print('trial {}')", "spare_{0} = 1\nspare_{0} += 1", "print()"]


def independent_programs(game: str) -> dict[str, Files]:
    """By author. Each was written with no sight of the others."""
    found = {}
    for folder in sorted([*BUILT_IN.glob(f"benchmarks/fair_marks_sets/1/{game}/*/")]):
        found[folder.name] = {path.name: [path.read_text("utf-8")] for path in sorted(folder.glob("*.py"))}
    for folder in sorted(BUILT_IN.glob(f"tests/from_release/{game}/*/")):
        found[folder.name] = {path.name: [path.read_text("utf-8")] for path in sorted(folder.glob("*.py"))}
        for path in sorted(folder.glob("*.ipynb")):
            cells = json.loads(path.read_bytes())["cells"]
            code = ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
            found[folder.name][path.name] = [text for text in code if not text.startswith("with check(")]
    for path in sorted(BUILT_IN.glob(f"tests/habits/programs/{game}/*.toml")):
        books = tomllib.loads(path.read_text("utf-8")).items()
        found[path.stem] = {f"{name}.ipynb": [*cells.values()] for name, cells in books if "manual" not in name}
    return {author: files for author, files in found.items() if files}


class Disguise(ast.NodeTransformer):
    """New names and wording, no comments, `+=` spelt out, and a dead line before about one statement in five."""

    def __init__(self, rng: random.Random, kept: set[str]) -> None:
        self.rng, self.kept = rng, kept | set(dir(builtins))

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return node if node.id in self.kept else ast.Name(f"my_{node.id[::-1]}", node.ctx)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        return ast.arg(node.arg if node.arg in self.kept else f"my_{node.arg[::-1]}")

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return ast.Constant(f"Now: {node.value}") if isinstance(node.value, str) and " " in node.value else node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        target, value = self.visit(node.target), self.visit(node.value)
        return ast.Assign([target], ast.BinOp(target, node.op, value), lineno=0)

    def generic_visit(self, node: Any) -> Any:
        super().generic_visit(node)
        if isinstance(node, ast.FunctionDef | ast.If | ast.For | ast.While):
            for place in reversed(range(len(node.body))):
                if self.rng.random() < 0.2:
                    node.body[place:place] = ast.parse(self.rng.choice(DEAD_LINES).format(place)).body
        return node


def disguised(files: Files, rng: random.Random) -> Files:
    """As `.py` files, with their functions in another order."""
    trees = {name: [node for cell in cells for node in _statements(cell)] for name, cells in files.items()}
    nodes = [each for body in trees.values() for node in body for each in ast.walk(node)]
    kept = {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.alias)}
    copy = {}
    for name, body in trees.items():
        places = [n for n, node in enumerate(body) if isinstance(node, ast.FunctionDef)]
        for place, node in zip(places, rng.sample([body[n] for n in places], len(places)), strict=True):
            body[place] = node
        copy[f"{name.rpartition('.')[0]}.py"] = [ast.unparse(Disguise(rng, kept).visit(ast.Module(body, [])))]
    return {name: cells for name, cells in copy.items() if cells[0]}


def invented_programs(game: str, rng: random.Random) -> Iterator[Files]:
    """Not meant to run. Each file is from any of the independent authors, with half of its expressions made up."""
    sources = [
        {name.rpartition(".")[0]: cells for name, cells in files.items()}
        for files in independent_programs(game).values()
    ]
    names = [name for name in sources[0] if all(name in files for files in sources)]
    while True:
        files = {}
        for name in names:
            body = [node for cell in rng.choice(sources)[name] for node in _statements(cell)]
            for node in [each for statement in body for each in ast.walk(statement)]:
                field = "test" if isinstance(node, ast.If | ast.While) else "value"
                if isinstance(node, ast.stmt) and getattr(node, field, None) and rng.random() < 0.5:
                    words = [each.id for each in ast.walk(getattr(node, field)) if isinstance(each, ast.Name)]
                    if words:
                        setattr(node, field, ast.parse(_expression(rng, words, 2), mode="eval").body)
            files[f"{name}.py"] = [ast.unparse(ast.Module(body, []))]
        yield files


def _statements(cell: str) -> list[ast.stmt]:
    return parse_cell(cell)[0].body


def _expression(rng: random.Random, names: list[str], depth: int) -> str:
    if not depth:
        return rng.choice([*names, *names, "1"])
    forms = ["{} + {}", "{} == {}", "{} < {}", "{} in {}", "{} and {}", "{} or {}", "{}[{}]", "{} % {}", "{} - {}"]
    forms += ["len({})", "not {}", "int({})", "{}.count({})", "sorted({})", "max({}, {})", "[{}, {}]"]
    return rng.choice(forms).format(*(f"({_expression(rng, names, rng.randrange(depth))})" for _ in range(2)))
