"""Takes a student's copies of an nbgrader assignment's own files out of their work: ours are put in their place."""

from collections.abc import Sequence
from dataclasses import replace

from autograder.intake.unpack import Unpacked
from autograder.kit.files import names


def without_course_files(unpacked: Unpacked, course_files: Sequence[str]) -> Unpacked:
    """So what such a file holds, or that it cannot be read, is nothing to the student, even in an older version."""
    endings = tuple(f"/{path}" for path in course_files)
    copies = {path for path in (*unpacked.paths, *unpacked.files) if f"/{path}".endswith(endings)}
    notebooks = [each.path for each in unpacked.documents if each.form == "notebook"]
    # A module stays among the documents, so that the files which it imports are found. So does an archive that holds
    # all of the work, whatever its name.
    unread = {path for path in copies if names.kind(path) in ("archive", "foreign")}
    unread = {path for path in unread if not all(each.startswith(f"{path}/") for each in notebooks)}
    inside, about = tuple(f"{path}/" for path in unread), tuple(f"{path} " for path in unread)
    return replace(
        unpacked,
        documents=[each for each in unpacked.documents if not f"{each.path}/".startswith(inside)],
        files={path: file for path, file in unpacked.files.items() if not (path in copies or path.startswith(inside))},
        repairs=[text for text in unpacked.repairs if not text.startswith(inside + about)],
        problems=[text for text in unpacked.problems if not text.startswith(inside + about)],
    )
