"""Which files student code may read. Every kind of confinement takes its list from here."""

import os
import sys
import sysconfig
from collections.abc import Iterable
from pathlib import Path

# What libraries read about the machine. None of it is a person's own.
SYSTEM_FILES = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/share /etc/ld.so.cache /etc/fonts /etc/localtime /etc/timezone /etc/os-release
    /etc/passwd /etc/group /etc/nsswitch.conf /etc/ssl/certs /etc/ssl/openssl.cnf /dev/urandom /dev/random /dev/zero
    /proc/cpuinfo /proc/meminfo /proc/stat /proc/loadavg /proc/uptime /proc/version /sys/devices/system /sys/fs/cgroup
    /System/Library /Library/Fonts
""".split()  # noqa: SIM905


class Access:
    """Code may change only its scratch folder. It may also read Python, its libraries and the system's own files."""

    def __init__(self, scratch: Path, hidden: Iterable[Path]) -> None:
        self.scratch = scratch.resolve()
        self.readable: set[Path] = set()  # files, and folders with all that they hold
        self.listable: set[Path] = set()  # folders that hold something closed, and that `import` lists
        libraries = {Path(entry).resolve() for entry in sys.path}
        other_packages = {Path(sysconfig.get_path("stdlib"), "site-packages").resolve()} - libraries
        self.closed = {path.resolve() for path in hidden} | other_packages
        # Nix, for one, fills site-packages with links to the libraries.
        links = {link.resolve() for folder in libraries for link in _links_in(folder)}
        self._libraries = libraries | {link for link in links if self.closed.isdisjoint(link.parents)}
        self._above_closed = {parent for path in self.closed for parent in path.parents}
        self._seen: set[Path] = set()
        for root in (*self._libraries, Path(sys.base_prefix, "lib"), *_system_files()):
            self._grant(root.resolve())

    def _grant(self, path: Path) -> None:
        """Landlock cannot take a folder back out of a grant, so the folders beside a closed one go in one by one."""
        path = path.resolve() if path.is_symlink() else path
        if path in self.closed or path in self._seen or not os.path.exists(path):
            return
        self._seen.add(path)
        if path not in self._above_closed:
            self.readable.add(path)
            return
        if path in self._libraries:
            self.listable.add(path)
        for child in path.iterdir():
            self._grant(child)


def _links_in(folder: Path) -> list[Path]:
    try:
        return [Path(entry) for entry in os.scandir(folder) if entry.is_symlink()]
    except OSError:  # `sys.path` may name a ZIP, or nothing
        return []


def _system_files() -> list[Path]:
    if sys.platform == "win32":
        return [Path(os.environ["SYSTEMROOT"], name) for name in ("Fonts", "System32")]
    import mimetypes

    return [*map(Path, SYSTEM_FILES), *map(Path, mimetypes.knownfiles)]
