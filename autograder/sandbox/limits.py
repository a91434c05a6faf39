"""The limits that the system keeps on a sandbox's process."""

import contextlib
import sys


def limit_memory(mb: int, final: bool) -> None:
    """Until it is final, a later call may raise it. macOS enforces none."""
    size = mb * 2**20
    if sys.platform == "linux":
        import resource

        hard = resource.getrlimit(resource.RLIMIT_AS)[1]
        size = size if hard == resource.RLIM_INFINITY else min(size, hard)
        resource.setrlimit(resource.RLIMIT_AS, (size, size if final else hard))
    elif sys.platform == "win32" and final:
        from autograder.sandbox.windows import join_job

        join_job(size)


def peak_memory_mb() -> float:
    """Of this process. It is known only on Linux, and is 0 elsewhere."""
    if sys.platform != "linux":
        return 0
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def limit_resources(cpu_seconds: int, file_bytes: int) -> None:
    if sys.platform != "win32":
        import resource

        limits = {
            resource.RLIMIT_CPU: cpu_seconds,
            resource.RLIMIT_FSIZE: file_bytes,
            resource.RLIMIT_NOFILE: 256,
            resource.RLIMIT_CORE: 0,
        }
        for limit, value in limits.items():
            with contextlib.suppress(ValueError):  # already lower
                resource.setrlimit(limit, (value, value))
