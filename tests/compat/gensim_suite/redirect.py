"""Makes `import gensim` give the layer. Only gensim's tests and their data come from gensim."""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

LAYER = "fastembed.compat.gensim"
GENSIM = Path(PathFinder.find_spec("gensim").origin).parent
TESTS = GENSIM / "test"

# What the tests import at their top and the layer need not have. Using any of it fails the test.
_INTERNALS = {
    "gensim.models._fasttext_bin": [],
    "gensim.models.coherencemodel": ["BOOLEAN_DOCUMENT_BASED"],
    "gensim.models.fasttext": ["_unpack"],
    "gensim.models.fasttext_inner": ["compute_ngrams", "compute_ngrams_bytes", "ft_hash_bytes"],
    "gensim.models.phrases": ["_PhrasesTransformation"],
    "ot": ["emd2"],  # without it they skip the word mover's distance, for which we need no package
}


def install():
    assert "gensim" not in sys.modules
    sys.meta_path.insert(0, _Redirect())


def gensim_code_in_use():
    """The imported modules that are gensim's own, apart from its tests."""
    files = {name: vars(module).get("__file__") for name, module in _modules()}
    return sorted(
        name
        for name, file in files.items()
        if file and file.startswith(f"{GENSIM}/") and not file.startswith(f"{TESTS}/")
    )


def _modules():
    return [
        (name, module) for name, module in sys.modules.copy().items() if hasattr(module, "__dict__")
    ]


class _Redirect(MetaPathFinder, Loader):
    def find_spec(self, name, path=None, target=None):
        if name == "gensim.test":
            return PathFinder.find_spec(name, [str(GENSIM)])
        if name.startswith("gensim.test."):
            return None
        return ModuleSpec(name, self) if name.partition(".")[0] in ("gensim", "ot") else None

    def exec_module(self, module):
        name = module.__name__
        if name.startswith("gensim"):
            try:
                module = sys.modules[name] = import_module(LAYER + name.removeprefix("gensim"))
            except ImportError:
                if name not in _INTERNALS:
                    raise
        for internal in _INTERNALS.get(name, []):
            vars(module).setdefault(internal, _stand_in(f"{name}.{internal}"))


def _stand_in(name):
    def refuse(*args, **kwargs):
        raise NotImplementedError(f"{name} is internal to gensim")

    return type("StandIn", (), {"__new__": refuse})
