"""What a run has seen of its own confinement, and whether that is enough to run students' code."""

import dataclasses
from collections.abc import Iterable
from dataclasses import dataclass

from autograder.errors import UsageError


@dataclass(frozen=True)
class Protections:
    memory: bool = False
    files: bool = False  # it could neither read nor change a file outside its folder
    calls: bool = False  # it could open no socket, send no signal and start no process
    files_by_kernel: bool = False
    calls_by_kernel: bool = False

    @classmethod
    def shared_by(cls, several: Iterable["Protections"]) -> "Protections":
        return cls(*map(all, zip(*map(dataclasses.astuple, several), strict=True)))

    @property
    def complete(self) -> bool:
        """The kernel confines it, so native code is held too."""
        return self.files_by_kernel and self.calls_by_kernel

    def insist(self, require_sandbox: bool = False, unconfined: bool = False) -> None:
        """Raises UsageError unless student code may run."""
        if require_sandbox and not self.complete:
            raise UsageError(f"--require-sandbox: this system's kernel cannot confine student code. {self}")
        if not (unconfined or (self.files and self.calls)):
            raise UsageError(
                f"Nothing was run, because a trial showed that student code would not be confined here. {self} "
                "Use another machine. Or let that code do whatever your account can, by giving --unconfined to "
                "`autograde` or `highcard verify`."
            )

    def __str__(self) -> str:
        on, off = ["separate process", "time and output limits"], list[str]()
        (on if self.memory else off).append("memory limit")
        for name, held, by_kernel in (
            ("file confinement", self.files, self.files_by_kernel),
            ("no sockets, signals or new processes", self.calls, self.calls_by_kernel),
        ):
            (on if held else off).append(f"{name} (for Python code only)" if held and not by_kernel else name)
        return f"Protections on: {'; '.join(on)}." + (f" OFF: {'; '.join(off)}." if off else "")
