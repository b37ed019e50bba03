import platform
from pathlib import Path

import pytest

import fastembed as fe
from fastembed.runtime import machine
from tests.helpers import needs_proc, refused, run_python


def test_the_instruction_set_can_be_chosen(isa):
    assert fe.cpu_info().isa == isa


def test_the_fastest_instruction_set_is_the_default(monkeypatch):
    monkeypatch.delenv("FASTEMBED_ISA", raising=False)
    info = fe.cpu_info()
    assert (info.available[0], info.available[-1]) == (info.isa, "portable")


@needs_proc
def test_the_instruction_sets_are_those_that_linux_lists():
    flags = set(Path("/proc/cpuinfo").read_text().split())
    expected = ["neon"] if platform.machine() == "aarch64" else []
    if platform.machine() == "x86_64" and {"avx2", "fma", "f16c", "bmi1", "bmi2"} <= flags:
        has_avx512 = {"avx512f", "avx512dq", "avx512bw", "avx512vl"} <= flags
        expected = ["avx512", "avx2"] if has_avx512 else ["avx2"]
    assert fe.cpu_info().available == (*expected, "portable")


def test_a_missing_instruction_set_is_refused(monkeypatch):
    monkeypatch.setenv("FASTEMBED_ISA", "mmx")
    with refused(ValueError, "FASTEMBED_ISA", "portable"):
        fe.Word2Vec().fit(["a b"])


@pytest.mark.parametrize(
    ("groups", "files", "cpus"),
    [
        ("0::/", {"cpu.max": "max 100000"}, 64),
        ("0::/", {"cpu.max": "250000 100000"}, 3),
        ("0::/a/b", {"a/cpu.max": "400000 100000", "a/b/cpu.max": "max 100000"}, 4),
        (
            "3:cpu,cpuacct:/x",
            {"cpu/cpu.cfs_quota_us": "50000", "cpu/cpu.cfs_period_us": "100000"},
            1,
        ),
        *(
            (
                f"3:{controllers}:/x",
                {"cpu,cpuacct/x/cpu.cfs_quota_us": "200", "cpu,cpuacct/x/cpu.cfs_period_us": "100"},
                2,
            )
            for controllers in ("cpu,cpuacct", "cpuacct,cpu")
        ),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 64),
    ],
)
def test_a_container_quota_limits_the_threads(write, tmp_path, monkeypatch, groups, files, cpus):
    for name, content in files.items():
        write(content + "\n", name)
    monkeypatch.setattr(machine, "_CGROUP_ROOT", tmp_path)
    monkeypatch.setattr(machine, "_OWN_CGROUPS", write(groups + "\n"))
    monkeypatch.setattr("os.sched_getaffinity", lambda _: set(range(64)), raising=False)
    assert fe.cpu_info().threads == cpus


def test_importing_is_light_and_leaves_denormals_alone():
    heavy = {"backports", "scipy", "sklearn", "smart_open", "tqdm", "pandas"}
    program = (
        f"import sys, fastembed; print(set(sys.modules) & {heavy}, sys.float_info.min / 2 > 0)"
    )
    assert run_python("-c", program)[1] == "set() True\n"
