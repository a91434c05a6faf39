"""Small nbgrader courses of one notebook, graded in this process."""

import json
import sqlite3
from contextlib import closing

from autograder.batch.run import Call, grade_batch
from benchmarks.ordinary_course import cell, notebook, write


def answer(text, id="answer"):
    return cell(text, id, solution=True)


def plain(text, id, points=1):
    return cell(text, id, points=points)


def skipped(cell):
    return cell | {"metadata": cell["metadata"] | {"tags": ["skip-execution"]}}


def with_answer(cells, text, id="answer"):
    return [answer(text, id) if each["metadata"].get("nbgrader", {}).get("grade_id") == id else each for each in cells]


def without_metadata(cells):
    return [each | {"metadata": {}} for each in json.loads(json.dumps(cells))]


def grade(folder, source, students, files=(), config="c.Execute.timeout = 1"):
    """`students` have their cells, or their files. Returns each one's Result."""
    write(folder, {"source/hw/hw.ipynb": notebook(source), "nbgrader_config.py": config, **dict(files)})
    for student, work in students.items():
        write(folder / "submitted" / student / "hw", work if isinstance(work, dict) else {"hw.ipynb": notebook(work)})
    batch = grade_batch(Call(folder / "submitted", folder / "grades", course=folder, jobs=1))
    return {result.student: result for result in batch.results}


def earned(result):
    return {check.id: "open" if check.state in ("open", "error") else check.earned for check in result.checks}


def nbgraders_scores(course):
    query = """
        SELECT a.student_id, n.name, c.name, g.auto_score FROM grade g JOIN base_cell c ON c.id = g.cell_id
        JOIN notebook n ON n.id = c.notebook_id JOIN submitted_notebook s ON s.id = g.notebook_id
        JOIN submitted_assignment a ON a.id = s.assignment_id"""
    with closing(sqlite3.connect(course / "gradebook.db")) as gradebook:
        return {(student, notebook, id): score for student, notebook, id, score in gradebook.execute(query)}


def our_scores(results):
    """From results.json, in the form of `nbgraders_scores`."""
    return {
        (student, check["part"], check["id"].rpartition("--")[2]): None if check["state"] == "open" else check["earned"]
        for student, result in results.items()
        for check in result["checks"]
    }
