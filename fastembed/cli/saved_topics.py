"""Opens the topic model that a command names."""

import argparse
from typing import Any

from ..basics.errors import InputError
from ..loading.load import load
from ..topics.mixture_model import MixtureModel
from ..topics.topic_model import TopicModel


def declare_topic_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="A saved topic model.")


def open_topics(path: str, *, mmap: bool = True) -> TopicModel[Any]:
    model = load(path, mmap=mmap)
    if not isinstance(model, TopicModel):
        raise InputError(f"{path}: holds a {type(model).__name__}, which has no topics")
    return model


def require_mixture(model: TopicModel[Any], purpose: str) -> MixtureModel[Any]:
    if not isinstance(model, MixtureModel):
        raise InputError(f"{purpose} needs probabilities, which {type(model).__name__} lacks")
    return model
