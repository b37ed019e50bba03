"""Builds csrc/ into one static library and links each binding in fastembed/_native/ to it."""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_clib import build_clib
from setuptools.command.build_ext import build_ext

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


def zig(*arguments):
    subprocess.run([sys.executable, "-m", "ziglang", *arguments], check=True)


def zig_cc(*arguments):
    zig("cc", "-target", "x86_64-windows-gnu", *arguments)


class ZigBuildClib(build_clib):
    def build_libraries(self, libraries):
        for name, library in libraries:

            def compile_one(source, flags=library["cflags"]):
                output = Path(self.build_temp, source).with_suffix(".obj")
                output.parent.mkdir(parents=True, exist_ok=True)
                zig_cc("-c", source, "-o", output, *flags)
                return output

            with ThreadPoolExecutor(JOBS) as pool:
                objects = list(pool.map(compile_one, library["sources"]))
            archive = Path(self.build_clib, f"{name}.lib")
            archive.unlink(missing_ok=True)
            zig("ar", "rcs", archive, *objects)


class ZigBuildExt(build_ext):
    def build_extension(self, extension):
        linked = Path(self.build_temp, f"{extension.name}.pyd")  # zig leaves other files beside it
        zig_cc(
            *("-shared", "-s", "-o", linked, *extension.sources, *extension.extra_compile_args),
            "-DMS_WIN64=",  # older Pythons' headers define it only for Microsoft's compiler
            *(f"-I{folder}" for folder in [*extension.include_dirs, *self.include_dirs]),
            *(f"-L{folder}" for folder in self.compiler.library_dirs if Path(folder).is_dir()),
            *("-lfastembed", f"-lpython{sysconfig.get_config_var('py_version_nodot')}"),
        )
        module = Path(self.get_ext_fullpath(extension.name))
        module.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(linked, module)


def commands_for(platform):
    """Microsoft's compiler lacks the vector types that the kernels are written in.

    So Windows builds with clang, in the form of zig, which pip installs for the build.
    """
    if platform == "win-amd64":
        return {"build_clib": ZigBuildClib, "build_ext": ZigBuildExt}
    if platform.startswith("win"):
        sys.exit(f"On Windows, fastembed needs a Python for x86-64, but this one is {platform}.")
    return {"build_clib": ParallelBuildClib}


def files(folder, *patterns):
    return sorted(path.as_posix() for pattern in patterns for path in Path(folder).rglob(pattern))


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
    cmdclass=commands_for(sysconfig.get_platform()),
    options={"build_ext": {"parallel": JOBS}},
)
