"""Where an export's files go. It replaces only its own earlier version, and only if nobody has edited that.

To tell, the comment of the ZIP of pages holds digests: of what was exported where, of the filled copy, and of each
column's title if several were filled.
"""

import glob
import hashlib
import os
import zipfile
from collections.abc import Iterator, Mapping
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from autograder.errors import UsageError
from autograder.export.report import ExportReport
from autograder.lms.records import Layout
from autograder.lms.sheets import read_lms_sheet
from autograder.storage import Content, write_atomically, write_zip


class Files(NamedTuple):
    sheet: Path
    feedback: Path
    upload: Path

    def upload_for(self, assignment: str) -> Path:
        """An LMS takes one ZIP for each assignment, so an export of several names them."""
        return self.upload.with_stem(f"{self.upload.stem}-{assignment}") if assignment else self.upload

    def named_uploads(self) -> list[Path]:
        return sorted(self.upload.parent.glob(f"{glob.escape(self.upload.stem)}-*.zip"))


class Destination:
    def __init__(
        self, sheet: Path, layout: Layout, source: Path, assignment: str, out: Path | None, report: ExportReport
    ) -> None:
        self.layout, self.report = layout, report
        folder = out or source.parent
        # Relative paths, so that they hold when the whole course's folder moves.
        base = (folder if folder.is_dir() else folder.parent).resolve()
        places = [os.path.relpath(p, base) if p.drive == base.drive else p for p in (sheet.resolve(), source.resolve())]
        self.identity = _digest(ascii((assignment, report.column, places)).encode())
        if folder.is_dir():
            choices = map(_files, _names(folder, sheet, assignment))
            self.files = next(files for files in choices if not self._is_for_other_export(files))
        else:
            self.files = _files(folder)
        for path in (sheet, source, *(source.with_name(name) for name in ("adjustments.csv", "grades.csv"))):
            if path.exists() and any(target.exists() and target.samefile(path) for target in self.files):
                raise UsageError(f"The export would overwrite {path}. Give --out another name.")

    def write(self, sheet: bytes, pages: Mapping[str, Content], uploads: Mapping[str, Mapping[str, Content]]) -> None:
        """The sheet goes first and comes last, so that none stands beside the pages of another export."""
        files, report = self.files, self.report
        try:
            stored, columns = _stored_digests(files), [_digest(ascii(part.column).encode()) for part in report.parts]
            edited = files.sheet.exists() and stored[1:2] != [_digest(files.sheet.read_bytes())]
            covered = stored[:1] == [self.identity] and {*stored[2:]} <= {*columns}
            if edited or not covered or self._is_for_other_export(files):
                self._back_up()
            files.sheet.unlink(missing_ok=True)
            for path in (files.upload, *files.named_uploads()):
                path.unlink(missing_ok=True)
            write_zip(files.feedback, pages, " ".join([self.identity, _digest(sheet), *columns]))
            for assignment, upload in uploads.items():
                write_zip(files.upload_for(assignment), upload)
            write_atomically(files.sheet, sheet)
        except OSError as error:
            raise UsageError(f"Cannot write {error.filename}: {error.strerror}.") from None
        report.sheet, report.feedback = files.sheet, files.feedback

    def _is_for_other_export(self, files: Files) -> bool:
        """Was it made for another assignment, column or sheet? Two sections' sheets may have had one path."""
        if not (stamp := _stored_digests(files)):
            return False
        try:
            ids = {student.id for student in read_lms_sheet(files.sheet)[1].rows}
        except UsageError:
            ids = set()
        return stamp[0] != self.identity or 2 * len(ids & {each.id for each in self.layout.rows}) < len(ids)

    def _back_up(self) -> None:
        sheet = self.files.sheet
        choices = (_files(sheet.with_stem(f"{sheet.stem}.earlier-{number}")) for number in count(1))
        free = next(files for files in choices if not any(path.exists() for path in files))
        named = {
            old: free.upload_for(old.stem[len(self.files.upload.stem) + 1 :]) for old in self.files.named_uploads()
        }
        for old, new in (*zip(self.files, free, strict=True), *named.items()):
            if old.is_file():
                old.rename(new)
                self.report.kept.append(f"The earlier {old.name} is kept as {new}")


def _names(folder: Path, sheet: Path, assignment: str) -> Iterator[Path]:
    middles = chain(["", f"-{assignment}"], (f"-{assignment}-{number}" for number in count(2)))
    return (folder / f"{sheet.stem}{middle}-filled{sheet.suffix}" for middle in middles)


def _files(sheet: Path) -> Files:
    return Files(sheet, sheet.with_name(f"{sheet.stem}-feedback.zip"), sheet.with_name(f"{sheet.stem}-upload.zip"))


def _stored_digests(files: Files) -> list[str]:
    try:
        with zipfile.ZipFile(files.feedback) as archive:
            return archive.comment.decode("latin-1").split()
    except (OSError, zipfile.BadZipFile):
        return []


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
