"""Keeps the templates compiled from run to run, in the folder where Python keeps its own bytecode."""

import hashlib
from contextlib import suppress
from importlib.util import cache_from_source
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket


class CompiledTemplates(jinja2.FileSystemBytecodeCache):
    """Jinja checks each against its template's text. A folder that cannot be written only costs time."""

    def __init__(self, module: Path) -> None:
        """`module` is the file that sets Jinja up. Its options change the code, and so does Jinja's version."""
        version = hashlib.sha256(module.read_bytes() + jinja2.__version__.encode()).hexdigest()[:8]
        super().__init__(str(Path(cache_from_source(str(module))).parent), f"template-{version}-%s.cache")

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError, EOFError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            Path(self.directory).mkdir(parents=True, exist_ok=True)
            super().dump_bytecode(bucket)
