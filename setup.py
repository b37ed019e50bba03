"""Builds csrc/ into one static library and links each binding in fastembed/_native/ to it."""

from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

# No -march=native, since one wheel must run on every CPU, and no -ffast-math, which would change
# the floating-point mode of the whole process. Kernels fuse operations only where they say so.
FLAGS = ["-std=c11", "-O3", "-g0", "-ffp-contract=off", "-fno-math-errno", "-fvisibility=hidden"]


def files(folder, *patterns):
    return sorted(str(path) for pattern in patterns for path in Path(folder).rglob(pattern))


headers = files("csrc", "*.h", "*.inc")
sources = files("csrc", "*.c")
library = {"sources": sources, "obj_deps": {"": headers}, "cflags": FLAGS}
bindings = [
    Extension(
        f"fastembed._native.{Path(source).stem}",
        [source],
        include_dirs=["csrc"],
        depends=headers + sources,
        libraries=["fastembed", "m"],
        extra_compile_args=["-O2", "-g0"],
    )
    for source in files("fastembed/_native", "*.pyx")
]
directives = {"language_level": 3, "boundscheck": False, "wraparound": False, "cdivision": True}

setup(
    libraries=[("fastembed", library)],
    ext_modules=cythonize(bindings, build_dir="build/cython", compiler_directives=directives),
)
