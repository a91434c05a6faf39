"""What a command was asked to do with an output folder."""

from dataclasses import dataclass
from pathlib import Path

from autograder.errors import UsageError
from autograder.gradebook.store import Request


@dataclass(frozen=True)
class Call:
    path: Path | None = None  # a download to import
    out: Path = Path("grades")
    assignment: str | None = None
    course: Path | None = None
    jobs: int | None = None
    require_sandbox: bool = False
    scheduler: str | None = None
    replace: bool = False
    times: tuple[Path, ...] = ()
    against: tuple[Path, ...] = ()
    any_release: bool = False
    unconfined: bool = False

    @property
    def request(self) -> Request | None:
        """What it imports, if anything."""
        if not (self.path or self.times):
            return None
        return Request(self.path, self.assignment, self.times, self.replace, self.any_release)

    def check(self) -> None:
        for path in (self.path, *self.times, *self.against):
            if path and not path.exists():
                raise UsageError(f"{path} does not exist.")
        if self.path is None:
            if self.replace:
                raise UsageError("--replace needs the download to start afresh with.")
        elif self.out.resolve() == self.path.resolve():
            raise UsageError("Submissions are only read, so --out must be another folder.")
        elif self.path.resolve() in (path.resolve() for path in self.against):
            raise UsageError("The class is always compared with itself, so --against must name other work.")
