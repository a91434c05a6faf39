"""Linux's own confinement: Landlock for files, seccomp for everything else."""

import ctypes
import errno
import os
import resource
import socket
import tempfile
from pathlib import Path

from landlockpy import AccessFS, AccessNet, Ruleset, abi_version

from autograder.sandbox.access import Access

# Each acts only on the process itself, on what it has open, or on a path that Landlock rules over.
ALLOWED_CALLS = """
    read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek close close_range dup dup2 dup3
    pipe pipe2 ftruncate fsync fdatasync flock fadvise64 sendfile copy_file_range
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat getdents getdents64
    getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 umask
    brk mmap munmap mremap mprotect madvise msync mincore mbind get_mempolicy
    futex set_robust_list set_tid_address rseq membarrier
    rt_sigaction rt_sigprocmask rt_sigpending rt_sigreturn sigaltstack restart_syscall setitimer getitimer alarm pause
    clock_gettime clock_getres gettimeofday time times nanosleep clock_nanosleep select pselect6 poll ppoll
    epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    getpid getppid getpgrp getpgid getsid gettid getuid geteuid getresuid getgid getegid getresgid getgroups
    getrandom getrusage getrlimit getpriority getcpu uname sysinfo sched_getaffinity sched_getparam sched_getscheduler
    sched_get_priority_min sched_get_priority_max sched_yield
    sendto recvfrom getsockname getpeername getsockopt shutdown exit exit_group
""".split()  # noqa: SIM905
# Told that the disk has no extended attributes, `shutil.copy2` and its like do without them.
UNSUPPORTED_CALLS = [f"{how}{verb}xattr" for how in ("", "l", "f") for verb in ("list", "get", "set", "remove")]
# Duplicating, flags, and locks for sqlite3. F_SETOWN would be a way to send signals.
SAFE_FCNTLS = (0, 1, 2, 3, 5, 6, 7, 1030)
SAFE_IOCTLS = (0x5401, 0x5413, 0x5421, 0x5451)  # TCGETS, TIOCGWINSZ, FIONBIO, FIOCLEX
READ = AccessFS.READ_FILE | AccessFS.READ_DIR
CHANGE = AccessFS.WRITE_FILE | AccessFS.TRUNCATE | AccessFS.MAKE_REG | AccessFS.MAKE_DIR | AccessFS.REFER
NARROWED = READ | AccessFS.REFER  # a layer that does not grant moving files forbids it
PROCESSES = Path("/proc")
CLONE_THREAD = 0x10000
PR_SET_PDEATHSIG, PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS = 1, 22, 38


class FileRules:
    """Landlock, in two layers. The server takes the first, and each child narrows it."""

    def __init__(self, access: Access, calls_filtered: bool) -> None:
        """From now on this process and its children keep to `access`. Raises OSError where Landlock cannot do that."""
        if abi_version() < (1 if calls_filtered else 3):  # before 3, only the filter stops a file being emptied
            raise OSError(errno.ENOSYS, "Landlock is missing, or too old")
        granted = {path: READ if path.is_dir() else AccessFS.READ_FILE for path in access.readable}
        granted |= dict.fromkeys(access.listable, AccessFS.READ_DIR)
        granted[Path(os.devnull)] = AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE
        granted[access.scratch] = READ | CHANGE | AccessFS.REMOVE_FILE | AccessFS.REMOVE_DIR
        # The second layer need not repeat the first. It opens whole each top folder but /proc.
        tops = {Path(*path.parts[:2]) for path in granted} - {PROCESSES}
        self.second_layer = {str(top): NARROWED if top.is_dir() else AccessFS.READ_FILE for top in tops}
        if PROCESSES.is_dir():
            self.second_layer |= {str(path): granted[path] for path in granted if path.parent == PROCESSES}
            self.second_layer[str(PROCESSES / "self")] = granted[PROCESSES] = READ
        with Ruleset() as rules:
            for path, rights in granted.items():
                rules.allow_path(path, rights)
            rules.restrict()

    def close_other_processes(self) -> None:
        """Libraries read /proc/self, which only a child can name. The rest of /proc holds the reference's memory."""
        with Ruleset(handled_fs=NARROWED, handled_net=AccessNet.NONE) as rules:
            for path, rights in self.second_layer.items():
                rules.allow_path(path, rights)
            rules.restrict()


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
        for name in UNSUPPORTED_CALLS:
            rules.add_rule(seccomp.ERRNO(errno.ENOTSUP), name)
        # An event loop wakes itself through such a pair. Unlike a pair for datagrams, it can reach nobody else.
        is_stream = seccomp.Arg(1, seccomp.MASKED_EQ, 0xF, socket.SOCK_STREAM)
        rules.add_rule(seccomp.ALLOW, "socketpair", seccomp.Arg(0, seccomp.EQ, socket.AF_UNIX), is_stream)
        rules.add_rule(seccomp.ALLOW, "prlimit64", seccomp.Arg(2, seccomp.EQ, 0))  # reading a limit, not setting one
        own_stack = seccomp.Arg(0, seccomp.EQ, 0), seccomp.Arg(1, seccomp.EQ, resource.RLIMIT_STACK)
        rules.add_rule(seccomp.ALLOW, "prlimit64", *own_stack)  # as deep recursion needs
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
