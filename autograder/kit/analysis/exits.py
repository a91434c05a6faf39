"""Reads loops without running them: is the condition always true, and is there a way out?

A deduction hangs on the answer, so every doubt goes the student's way.
"""

import ast
import builtins
from collections.abc import Iterable, Iterator

LoopNode = ast.While | ast.For
FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef
CONSTANT_NODES = (ast.Constant, ast.Compare, ast.BoolOp, ast.UnaryOp, ast.cmpop, ast.boolop, ast.unaryop)
LEAVING = (ast.Break, ast.Return, ast.Raise, ast.Yield, ast.YieldFrom)
LEAVERS = {"exit", "quit", "_exit", "abort", "SystemExit"}
REFUSALS = {"ValueError", "TypeError", "NotImplementedError"}  # raised for bad arguments, not to end a loop


def is_constant_true(loop: LoopNode) -> bool:
    if isinstance(loop, ast.While):
        return _constant_truth(loop.test) is True
    if not isinstance(loop.iter, ast.Call):
        return False
    source = ast.unparse(loop.iter).removeprefix("itertools.")
    endless_repeat = source.startswith("repeat(") and len(loop.iter.args) + len(loop.iter.keywords) == 1
    return source.startswith(("count(", "cycle(", "iter(int, 1)")) or endless_repeat


def _constant_truth(test: ast.expr) -> bool | None:
    if not all(isinstance(node, CONSTANT_NODES) for node in ast.walk(test)):
        return None
    try:
        return bool(eval(ast.unparse(test).replace(" is not ", " != ").replace(" is ", " == "), {}))
    except (TypeError, SyntaxError):
        return None


def last_name(node: ast.AST | None) -> str:
    """`exit` for each of `exit`, `sys.exit` and `sys.exit(0)`."""
    if isinstance(node, ast.Call):
        return last_name(node.func)
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


def _reachable(nodes: Iterable[ast.AST], inner_loop: bool = False) -> Iterator[ast.AST]:
    """The nodes that could run, leaving out nested definitions and the `break`s of inner loops."""
    for node in nodes:
        if isinstance(node, FunctionNode) or (inner_loop and isinstance(node, ast.Break)):
            continue
        yield node
        if isinstance(node, ast.Continue):
            return
        if isinstance(node, ast.If) and (truth := _constant_truth(node.test)) is not None:
            yield from _reachable(node.body if truth else node.orelse, inner_loop)
            continue
        for field, value in ast.iter_fields(node):
            children = [
                child for child in (value if isinstance(value, list) else [value]) if isinstance(child, ast.AST)
            ]
            yield from _reachable(children, inner_loop or (field == "body" and isinstance(node, LoopNode)))


def leaves_by_itself(loop: LoopNode) -> bool:
    """Most loops do, and then the rest of the program need not be read."""
    return any(isinstance(node, LEAVING) for node in _reachable(loop.body))


class WaysOut:
    """Knows which of a program's functions can leave it, and which code an exception could end."""

    def __init__(self, trees: list[ast.Module], required: Iterable[str] = ()) -> None:
        self.required = set(required)  # what these raise is a refusal
        nodes = [node for tree in trees for node in ast.walk(tree)]
        self.functions = [node for node in nodes if isinstance(node, FunctionNode)]
        self.known = {node.name for node in nodes if isinstance(node, FunctionNode | ast.ClassDef)}
        self.known |= {"__tick__", "__ticking__", "__handled__", "__patch__", *dir(builtins)}
        self.refusals = REFUSALS - _caught_round_main(nodes)
        self.ever_leaves = any(last_name(node) in LEAVERS for node in nodes)
        self.leavers = with_aliases(LEAVERS, nodes)
        while found := {f.name for f in self.functions if f.name not in self.leavers and self._leaves(f)}:
            self.leavers |= found
        self.guarded = {inner for node in nodes if _catches(node) for inner in _reachable(getattr(node, "body", []))}
        self.guarded_calls = {last_name(node) for node in self.guarded if isinstance(node, ast.Call)} - {"main"}

    def _leaves(self, function: FunctionNode) -> bool:
        nodes = list(_reachable(function.body))
        raised = {last_name(node.exc) for node in nodes if isinstance(node, ast.Raise) and node.exc} - self.refusals
        calls_leaver = any(isinstance(node, ast.Call) and last_name(node) in self.leavers for node in nodes)
        return calls_leaver or (bool(raised) and function.name not in self.required)

    def exist_for(self, loop: LoopNode) -> bool:
        if isinstance(loop, ast.For) and last_name(loop.iter) in self.known - {"iter"}:
            return True  # the student's own count() or cycle()
        holders = {function.name for function in self.functions if loop in ast.walk(function)}
        steps = (node for node in _reachable(loop.body) if isinstance(node, ast.Call | ast.Subscript))
        could_raise = any(last_name(step) not in ("print", "sleep") for step in steps)
        if could_raise and (loop in self.guarded or holders & self.guarded_calls):
            return True
        return any(self._is_way_out(node) for node in _reachable(loop.body))

    def _is_way_out(self, node: ast.AST) -> bool:
        if isinstance(node, ast.Call):
            unknown = not isinstance(node.func, ast.Attribute) and last_name(node) not in self.known
            return last_name(node) in self.leavers or (unknown and self.ever_leaves)
        return isinstance(node, LEAVING)


def _caught_round_main(nodes: Iterable[ast.AST]) -> set[str]:
    """A program may raise any of these errors to end itself."""
    round_main = [n for n in nodes if isinstance(n, ast.Try) and "main" in map(last_name, _reachable(n.body))]
    return {last_name(handler.type) for node in round_main for handler in node.handlers}


def with_aliases(names: Iterable[str], nodes: Iterable[ast.AST]) -> set[str]:
    """Also what they are imported as."""
    found = set(names)
    for node in nodes:
        if isinstance(node, ast.alias) and node.asname and node.name in found:
            found.add(node.asname)
    return found


def _catches(node: ast.AST) -> bool:
    """Ctrl-C is no way out of a program's own."""
    if isinstance(node, ast.Try):
        return any(last_name(handler.type) != "KeyboardInterrupt" for handler in node.handlers)
    return isinstance(node, ast.With) and any(last_name(item.context_expr) == "suppress" for item in node.items)
