"""Windows' own confinement: a job object, which limits memory and refuses new processes."""

import ctypes
from ctypes import c_int64, c_size_t, c_uint32, c_uint64, c_void_p

EXTENDED_LIMITS = 9  # JobObjectExtendedLimitInformation
LIMIT_PROCESSES, LIMIT_MEMORY, NO_CRASH_DIALOGUE = 0x8, 0x100, 0x400


class BasicLimits(ctypes.Structure):
    _fields_ = [
        ("times", c_int64 * 2),
        ("flags", c_uint32),
        ("working_set", c_size_t * 2),
        ("processes", c_uint32),
        ("affinity", c_size_t),
        ("classes", c_uint32 * 2),
    ]


class ExtendedLimits(ctypes.Structure):
    _fields_ = [
        ("basic", BasicLimits),
        ("counters", c_uint64 * 6),
        ("process_memory", c_size_t),
        ("other_memory", c_size_t * 3),
    ]


def join_job(memory: int) -> None:
    """Puts this process in a job of its own, with this many bytes. If Windows declines, the run's proof shows it."""
    kernel = vars(ctypes)["WinDLL"]("kernel32")
    kernel.CreateJobObjectW.restype = kernel.GetCurrentProcess.restype = c_void_p
    basic = BasicLimits(flags=LIMIT_PROCESSES | LIMIT_MEMORY | NO_CRASH_DIALOGUE, processes=1)
    limits = ExtendedLimits(basic=basic, process_memory=memory)
    job = c_void_p(kernel.CreateJobObjectW(None, None))
    if kernel.SetInformationJobObject(job, EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits)):
        kernel.AssignProcessToJobObject(job, c_void_p(kernel.GetCurrentProcess()))
