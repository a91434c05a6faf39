"""The two commands. They only parse and call."""

import atexit
import gc
import os
import sys
from typing import Any


def _stop_quietly(kind: type[BaseException], *rest: Any, usual: Any = sys.excepthook) -> None:
    """For a Ctrl-C that comes while a command's libraries are still being imported."""
    if not issubclass(kind, KeyboardInterrupt):
        return usual(kind, *rest)  # type: ignore[no-any-return]
    print("\nStopped.", file=sys.stderr)
    sys.exit(130)


sys.excepthook = _stop_quietly
gc.set_threshold(100_000)  # a term is many small records and few cycles, and looking for those took a fifth of a run
atexit.register(gc.freeze)  # or Python looks for cycles again and again as it ends
os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # to look for those, it reads every installed library's details
