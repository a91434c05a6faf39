"""Linux's own confinement: Landlock for files, seccomp for everything else."""

import ctypes
import errno
import os
import sys
import sysconfig
import tempfile
from pathlib import Path

SYSTEM_LIBRARIES = (
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/usr/share/zoneinfo",
    "/etc/ld.so.cache",
    "/dev/urandom",
)
ALLOWED_CALLS = """
    read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 pipe pipe2 ftruncate fsync
    fdatasync stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents getdents64
    getcwd chdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 umask
    brk mmap munmap mremap mprotect madvise mbind futex set_robust_list set_tid_address rseq membarrier
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall setitimer getitimer alarm pause
    clock_gettime clock_getres gettimeofday time times nanosleep clock_nanosleep select pselect6 poll ppoll
    getpid gettid getuid geteuid getgid getegid getrandom getrusage getrlimit uname sysinfo sched_getaffinity
    sched_yield sendto recvfrom exit exit_group
""".split()  # noqa: SIM905
# Duplicating, flags, and locks for sqlite3. F_SETOWN would be a way to send signals.
SAFE_FCNTLS = (0, 1, 2, 3, 5, 6, 7, 1030)
SAFE_IOCTLS = (0x5401, 0x5413, 0x5451)  # TCGETS, TIOCGWINSZ, FIOCLEX
CLONE_THREAD = 0x10000
PR_SET_PDEATHSIG, PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS = 1, 22, 38


def restrict_files(scratch: Path, hidden: list[Path], calls_filtered: bool) -> bool:
    """From now on this process and its children read only Python and its libraries, and write only to `scratch`."""
    from landlockpy import AccessFS, Ruleset, abi_version

    if abi_version() < (1 if calls_filtered else 3):  # before 3, only the filter stops a file being emptied
        return False
    read = AccessFS.READ_FILE | AccessFS.READ_DIR
    change = AccessFS.WRITE_FILE | AccessFS.TRUNCATE | AccessFS.MAKE_REG | AccessFS.MAKE_DIR | AccessFS.REFER
    libraries = {Path(entry).resolve() for entry in sys.path}
    other_packages = {Path(sysconfig.get_path("stdlib"), "site-packages").resolve()} - libraries
    closed = {path.resolve() for path in hidden} | other_packages
    above_closed = {parent for path in closed for parent in path.parents}
    # Nix, for one, fills site-packages with links to the libraries.
    links = {child.resolve() for folder in libraries for child in folder.glob("*") if child.is_symlink()}
    libraries |= {link for link in links if closed.isdisjoint(link.parents)}
    seen: set[Path] = set()

    def grant(path: Path) -> None:
        """Landlock cannot take a folder back out of a grant, so the folders beside a closed one go in one by one."""
        path = path.resolve() if path.is_symlink() else path
        if path in closed or path in seen or not path.exists():
            return
        seen.add(path)
        if path in above_closed:
            if path in libraries:
                rules.allow_path(path, AccessFS.READ_DIR)  # `import` lists it
            for child in path.iterdir():
                grant(child)
        else:
            rules.allow_path(path, read if path.is_dir() else AccessFS.READ_FILE)

    with Ruleset() as rules:
        for root in (*libraries, Path(sys.base_prefix, "lib"), *map(Path, SYSTEM_LIBRARIES)):
            grant(root.resolve())
        rules.allow_path(os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE)
        rules.allow_path(scratch, read | change | AccessFS.REMOVE_FILE | AccessFS.REMOVE_DIR)
        rules.restrict()
    return True


class CallFilter:
    """Built once; loading it is then one system call in each child."""

    def __init__(self) -> None:
        import pyseccomp as seccomp

        rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
        for name in ALLOWED_CALLS:
            if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
                rules.add_rule(seccomp.ALLOW, name)
        for name, commands in (("fcntl", SAFE_FCNTLS), ("ioctl", SAFE_IOCTLS)):
            for command in commands:
                rules.add_rule(seccomp.ALLOW, name, seccomp.Arg(1, seccomp.EQ, command))
        for mask, flags in ((os.O_TRUNC, 0), (os.O_ACCMODE, os.O_WRONLY), (os.O_ACCMODE, os.O_RDWR)):
            rules.add_rule(seccomp.ALLOW, "openat", seccomp.Arg(2, seccomp.MASKED_EQ, mask, flags))
            rules.add_rule(seccomp.ALLOW, "open", seccomp.Arg(1, seccomp.MASKED_EQ, mask, flags))
        rules.add_rule(seccomp.ALLOW, "prlimit64", seccomp.Arg(2, seccomp.EQ, 0))  # reading a limit, not setting one
        rules.add_rule(seccomp.ALLOW, "clone", seccomp.Arg(0, seccomp.MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
        rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")  # its flags cannot be read, so libc must use clone
        with tempfile.TemporaryFile() as file:
            rules.export_bpf(file)
            file.seek(0)
            self.code = file.read()
        self.prctl = ctypes.CDLL(None, use_errno=True).prctl
        self.prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]
        self.program = _Program(len(self.code) // 8, self.code)

    def die_with_parent(self) -> None:
        self.prctl(PR_SET_PDEATHSIG, 9, 0, 0, 0)

    def load(self) -> None:
        self.prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        if self.prctl(PR_SET_SECCOMP, 2, ctypes.addressof(self.program), 0, 0):
            raise OSError(ctypes.get_errno(), "seccomp refused the filter")


class _Program(ctypes.Structure):
    _fields_ = [("length", ctypes.c_ushort), ("code", ctypes.c_char_p)]
