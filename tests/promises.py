"""Checks that hold for every model, with or without PyTorch."""

import copy
import io
import pickle

import numpy as np
import pytest
from sklearn.base import clone

TRAINING = {"fit", "fit_transform", "partial_fit", "read"}


def losses(model):
    return [epoch.loss for epoch in model.history_]


def names_in(data):
    """The modules of this package that a pickle names."""
    modules = set()

    class Recorder(pickle.Unpickler):
        def find_class(self, module, name):
            modules.add(module)
            return super().find_class(module, name)

    Recorder(io.BytesIO(data)).load()
    return {module for module in modules if module.startswith("fastembed")}


def assert_each_call_sees_one_state(model, arguments):
    """A call that looked twice could mix two fits. `arguments` has those of each method."""
    reads = []

    class Watched(type(model)):
        @property
        def _fitted_state(self):
            reads.append(1)
            return model._fitted_state

        @_fitted_state.setter
        def _fitted_state(self, _):
            assert self is not watched  # only a copy, such as that of quantize, may get another

    watched = copy.copy(model)
    watched.__class__ = Watched
    public = {name for name in dir(model) if not name.startswith("_")}
    for name in public - TRAINING - model.get_params().keys():
        reads.clear()
        if name.endswith("_") or isinstance(getattr(type(model), name, None), property):
            getattr(watched, name, None)
        elif not name.startswith(("set_", "get_params", "get_metadata")):
            getattr(watched, name)(*arguments[name])
        assert len(reads) <= 1, name


def assert_callback_works(model, training, answers):
    """It gets lasting copies, changes nothing, and stops the fit only with True."""
    unwatched, copies = clone(model).fit(*training), []

    def watch(fitted):
        copies.append((fitted, answers(fitted)))
        return 1

    watched = clone(model).set_params(callback=watch).fit(*training)
    assert losses(watched) == losses(unwatched)
    assert answers(watched) == answers(unwatched) == copies[-1][1]
    for n_epochs, (fitted, first_answers) in enumerate(copies, 1):
        assert fitted.history_ == watched.history_[:n_epochs]
        assert answers(fitted) == first_answers

    for last in {1, max(1, len(copies) - 1)}:
        stop = lambda fitted, last=last: np.bool_(len(fitted.history_) == last)  # noqa: E731
        stopped = clone(model).set_params(callback=stop).fit(*training)
        assert losses(stopped) == losses(unwatched)[:last]
        stopped = pickle.loads(pickle.dumps(stopped.set_params(callback=None)))
        assert answers(stopped) == copies[last - 1][1]


def assert_checkpoint_works(model, training, answers, path):
    """Stopped after each epoch, a fit trains each once, and ends as an unbroken one."""
    unbroken, trained = clone(model).fit(*training), []

    def stop(fitted):
        trained.append(len(fitted.history_))
        return True

    stepping = clone(model).set_params(checkpoint=path, callback=stop)
    for _ in range(len(unbroken.history_) + 1):
        resumed = clone(stepping).fit(*training)
    assert trained == list(range(1, len(unbroken.history_) + 1))
    path.write_bytes(b"")  # which would kill a model that still mapped it
    assert losses(resumed) == losses(unbroken)
    assert answers(resumed) == answers(unbroken)
    with pytest.raises(ValueError, match=path.name):
        stepping.fit(*training)
