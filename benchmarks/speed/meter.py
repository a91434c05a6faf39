"""Runs a command on Linux, and prints its costs as JSON. What the command prints goes to standard error."""

import contextlib
import ctypes
import json
import os
import re
import subprocess
import sys
import threading
import time
from pathlib import Path

SET_CHILD_SUBREAPER = 36


def watch_memory(pid: int, peaks: list[float]) -> None:
    with contextlib.suppress(OSError):
        while found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text()):
            peaks.append(int(found[1]) / 2**10)
            time.sleep(0.05)


def main() -> None:
    ctypes.CDLL(None).prctl(SET_CHILD_SUBREAPER, 1)  # so that a process which outlives its parent is counted too
    started, peaks = time.perf_counter(), [0.0]
    process = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=sys.stderr)
    threading.Thread(target=watch_memory, args=(process.pid, peaks), daemon=True).start()
    status, wall = process.wait(), time.perf_counter() - started
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    cpu = os.times().children_user + os.times().children_system
    print(json.dumps({"wall": wall, "cpu": cpu, "megabytes": max(peaks)}))
    sys.exit(status)


if __name__ == "__main__":
    main()
