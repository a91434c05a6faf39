"""Runs every visible test on the saved files, warns of deductions and builds the ZIP."""

import sys
import zipfile
from types import ModuleType

from autograder.helper.errands import Errand
from autograder.helper.live import PartImporter
from autograder.helper.program import Program
from autograder.helper.runs import CheckFailed
from autograder.helper.source import Place
from autograder.helper.style import charged_loops, empty_header_fields, survey
from autograder.helper.verbs import stand_in
from autograder.helper.workspace import Workspace

HELPERS: list[ModuleType] = []


def start(module_name: str) -> None:
    """The last line of an assignment's helper file."""
    helper = sys.modules[module_name]
    vars(helper)["robot"] = helper  # so that a notebook can import every word that its tests use as one name
    if "." in module_name:  # imported by a hidden test, which brings its own session
        return
    HELPERS.append(helper)
    if module_name == "__main__":
        hand_in()
    elif "IPython" in sys.modules and sys.modules["IPython"].get_ipython():
        workspace = _workspace()
        workspace.shell.events.register("pre_run_cell", workspace.before_cell)
        workspace.shell.events.register("post_run_cell", workspace.after_cell)
        sys.meta_path.insert(0, PartImporter(workspace))


def _workspace() -> Workspace:
    if Workspace.current is None or Workspace.current.helper is not HELPERS[-1]:
        Workspace.current = Workspace(HELPERS[-1])
        sys.modules.setdefault(f"highcard_{Workspace.current.plan.name}", HELPERS[-1])
    return Workspace.current


def visible_tests() -> list[str]:
    return [title for _, title, _ in _workspace().plan.tests]


def run_visible_test(title: str, program: Program | None = None) -> str:
    """What went wrong in that test on the saved files, or "" if it passes."""
    workspace = _workspace()
    part, _, source = next(test for test in workspace.plan.tests if test[1] == title)
    try:
        with workspace.session(part, program or workspace.program()):
            names = {name: stand_in(name) for name in workspace.plan.functions}
            exec(source, {**vars(workspace.helper), **names})
    except AssertionError as error:
        failure = (
            error if isinstance(error, CheckFailed) else CheckFailed([("Problem", str(error) or "A test failed.")])
        )
        failure.title = title
        return str(failure)
    except Exception as error:
        return f"Not yet: {title}\n  {type(error).__name__}: {error}"
    return ""


def hand_in() -> None:
    """Checks the saved files and packs them. Save every notebook first."""
    workspace = _workspace()
    plan, workspace.caught = workspace.plan, {}
    try:
        program = workspace.program()
    except (OSError, ValueError) as error:
        print(f"No ZIP was made. {error}")
        return
    failures: dict[str, list[str]] = {}
    for part, title, _ in plan.tests:
        failures.setdefault(part, []).append(run_visible_test(title, program))
    for part, outcomes in failures.items():
        print(f"{part:<20}{outcomes.count('')} of {len(outcomes)} visible tests pass")
    for outcomes in failures.values():
        if any(outcomes):
            print(f"\n{next(filter(None, outcomes))}")
    for warning in _warnings(workspace, program):
        print(f"\nWarning: {warning}")
    with zipfile.ZipFile(
        workspace.folder / plan.zip_name, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False
    ) as archive:
        for name in program.files:
            archive.write(workspace.folder / name, name)
    print(f"\nMade {plan.zip_name} from these saved files: {', '.join(sorted(program.files))}")
    print("Hand in that one file. Grading also runs hidden tests of the same rules.")


def _warnings(workspace: Workspace, program: Program) -> list[str]:
    plan, facts = workspace.plan, survey(program)
    warnings = [f"no file holds {part}." for part in plan.parts if part not in program.parts]
    for name in sorted({file for part, file in program.parts.items() if plan.parts[part].kind != "text"}):
        if fields := empty_header_fields(program.files[name], plan):
            warnings.append(f"the header of {name} has no {', '.join(fields)}. That costs style points.")
    warnings += [
        f"{name} has no docstring ({place}). That costs style points." for name, place in facts["undocumented"]
    ]
    with workspace.session(next(iter(plan.parts)), program) as session:
        for place in session.run(Errand({"verb": "prompts"})).value or ():
            warnings.append(f"{Place(*place)} asks for typing when the file is loaded. That costs style points.")
    spinning = {place for place, kind in workspace.caught.items() if kind == "spin"}
    charged, _ = charged_loops(dict(facts["constant_loops"]), spinning, plan.loops)
    return warnings + [f"{place}: {reason} That costs {plan.loop_points} points." for place, reason in charged.items()]
