"""Builds csrc/ into one static library and links each binding in fastembed/_native/ to it."""

import os
import shlex
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_clib import build_clib

# No -march=native, since one wheel must run on every CPU, and no -ffast-math, which would change
# the floating-point mode of the whole process. Kernels fuse operations only where they say so.
FLAGS = ["-std=c11", "-O3", "-g0", "-ffp-contract=off", "-fno-math-errno", "-fvisibility=hidden"]
WARNINGS = ["-Wall", "-Wextra"]

# Ours follow CFLAGS, so that a distribution's -O2 cannot slow the kernels. These follow ours.
LIBRARY_FLAGS = [*FLAGS, *WARNINGS, *shlex.split(os.environ.get("FASTEMBED_LIBRARY_FLAGS", ""))]
BINDING_FLAGS = ["-O2", "-g0", *shlex.split(os.environ.get("FASTEMBED_BINDING_FLAGS", ""))]

# Cython's code for memory views, which would otherwise be two thirds of every binding.
SHARED = "fastembed._native._cython"

JOBS = min(os.cpu_count() or 1, 8)


class ParallelBuildClib(build_clib):
    def build_libraries(self, libraries):
        for name, library in libraries:

            def compile_one(source, flags=library["cflags"]):
                return self.compiler.compile([source], self.build_temp, extra_postargs=flags)[0]

            with ThreadPoolExecutor(JOBS) as pool:
                objects = list(pool.map(compile_one, library["sources"]))
            self.compiler.create_static_lib(objects, name, self.build_clib)


def files(folder, *patterns):
    return sorted(str(path) for pattern in patterns for path in Path(folder).rglob(pattern))


shared = Extension(SHARED, [SHARED.replace(".", "/") + ".c"], extra_compile_args=BINDING_FLAGS)
bindings = [
    Extension(
        f"fastembed._native.{Path(source).stem}",
        [source],
        include_dirs=["csrc"],
        depends=files("csrc", "*.c", "*.h", "*.inc"),
        libraries=["fastembed", "m"],
        extra_compile_args=BINDING_FLAGS,
    )
    for source in files("fastembed/_native", "*.pyx")
]
directives = {"language_level": 3, "boundscheck": False, "wraparound": False, "cdivision": True}

setup(
    libraries=[("fastembed", {"sources": files("csrc", "*.c"), "cflags": LIBRARY_FLAGS})],
    ext_modules=cythonize(
        [shared, *bindings],
        build_dir="build/cython",
        compiler_directives=directives,
        shared_utility_qualified_name=SHARED,
    ),
    cmdclass={"build_clib": ParallelBuildClib},
    options={"build_ext": {"parallel": JOBS}},
)
