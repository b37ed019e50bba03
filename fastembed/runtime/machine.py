"""What this process may use: instruction sets, CPUs and memory."""

import ctypes
import math
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path

from .._native import cpu, environment
from ..basics.errors import InputError, TooLargeError

_ISAS_BY_PREFERENCE = ("avx512", "avx2", "neon", "portable")
_CGROUP_ROOT = Path("/sys/fs/cgroup")
_OWN_CGROUPS = Path("/proc/self/cgroup")
_SURE_BYTES = 2**24  # less than Python with NumPy takes, so no limit needs to be read


@dataclass(frozen=True)
class CpuInfo:
    """What `cpu_info` returns.

    Attributes:
        isa: The instruction set that the kernels use: `"avx512"`, `"avx2"`, `"neon"` or
            `"portable"`.
        available: Every instruction set that this CPU can run, the fastest first.
        threads: The number of threads that a model uses by default. It is the number of CPUs that
            this process may run on, or its container's CPU quota if that is less.
    """

    isa: str
    available: tuple[str, ...]
    threads: int


def cpu_info() -> CpuInfo:
    """Says which instruction set and how many threads fastembed uses on this machine.

    fastembed picks the fastest instruction set that the CPU has. To choose another of those
    available, set the environment variable `FASTEMBED_ISA` to its name.

    >>> "portable" in cpu_info().available
    True
    """
    return CpuInfo(current_isa(), _available_isas(), usable_cpus())


def current_isa() -> str:
    available = _available_isas()
    isa = environment.variable(b"FASTEMBED_ISA").strip().lower() or available[0]
    if isa not in available:
        raise InputError(
            f"the environment variable FASTEMBED_ISA is {isa!r}, an instruction set that this CPU "
            f"lacks; unset it, or set it to one of {', '.join(available)}"
        )
    return isa


@cache
def _available_isas() -> tuple[str, ...]:
    return tuple(filter(cpu.supports, _ISAS_BY_PREFERENCE))


def usable_cpus() -> int:
    """The CPUs that this process may run on, or its container's quota if that is less."""
    cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    quotas = [*_limits("", "cpu.max"), *_limits("cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us")]
    return min([cpus or 1, *(math.ceil(quota / period) for quota, period in quotas)])


def require_memory(n_bytes: int, purpose: str, remedy: str) -> None:
    """Refuses at once what would otherwise end in the kernel's out-of-memory killer."""
    if n_bytes <= _SURE_BYTES:
        return
    limits = [*_limits("", "memory.max"), *_limits("memory", "memory.limit_in_bytes")]
    memory = min([_physical_memory(), *(limit for (limit,) in limits)])
    if n_bytes > memory:
        raise TooLargeError(
            f"{purpose} would take {n_bytes / 2**30:,.1f} GiB of memory, "
            f"but there is only {memory / 2**30:,.1f} GiB; {remedy}"
        )


def require_result_memory(n_documents: int, width: int) -> None:
    require_memory(4 * n_documents * width, "the result", "transform fewer documents at a time")


def _physical_memory() -> int:
    if sys.platform == "win32":
        status = (ctypes.c_uint64 * 8)(64)  # MEMORYSTATUSEX: its own size, then the total
        ctypes.windll.kernel32.GlobalMemoryStatusEx(status)
        return int(status[1])
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def _limits(controller: str, *names: str) -> Iterator[list[int]]:
    """The numbers in the named files, for this process's cgroup and those above it.

    The controller is "" for cgroup v2. A limit that is not set ("max" or -1) gives nothing,
    and nor does a system other than Linux.
    """
    with suppress(OSError):
        for line in _OWN_CGROUPS.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if controller not in controllers.split(","):
                continue
            own = Path(path.lstrip("/"))
            for mount, group in product(_mounts(controller), (own, *own.parents)):
                with suppress(OSError):
                    folder = mount / group
                    fields = " ".join((folder / name).read_text() for name in names).split()
                    if fields[0].isdigit():
                        yield [int(field) for field in fields]


def _mounts(controller: str) -> list[Path]:
    """In cgroup v1, controllers may share a folder, such as "cpu,cpuacct", in either order."""
    if not controller:
        return [_CGROUP_ROOT]
    return [folder for folder in _CGROUP_ROOT.iterdir() if controller in folder.name.split(",")]
