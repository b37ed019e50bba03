"""`help()`, `--help` and the reference pages describe all that is public, from one text."""

import dataclasses
import importlib
import inspect
import pydoc
import re

import pytest

import fastembed as fe
from fastembed.basics.docstrings import with_options
from fastembed.basics.options import SWITCH, integer, one_of, option, options_of
from fastembed.cli.command import add_flags
from fastembed.cli.main import COMMANDS, build_parser
from fastembed.models.model import Model
from tests.helpers import ROOT
from tools.reference.api import exported, members, returned_classes
from tools.reference.markdown import from_docstring
from tools.reference.pages import pages_of


@pytest.fixture(params=[("", "numpy"), (".neural", "torch"), (".distributed", "ray")], ids=str)
def package(request):
    folder, needed = request.param
    pytest.importorskip(needed)
    return importlib.import_module("fastembed" + folder)


def one_line(text):
    return " ".join(text.split())


def is_sentence(text):
    return bool(re.fullmatch(r"[^a-z].*\.[`\"')]*", text or "", re.DOTALL))


def test_the_pages_are_those_of_todays_code(package):
    for name, text in pages_of(package.__name__).items():
        assert (ROOT / "docs/reference" / name).read_text("utf-8") == text, "run make docs"


def test_all_that_is_public_has_a_docstring(package):
    public = list(exported(package).values())
    missing = []
    for value in [*public, *returned_classes(public)]:
        parts = members(value) if isinstance(value, type) else {}
        missing += [
            f"{value.__name__}.{n}" for n, part in parts.items() if not inspect.getdoc(part)
        ]
        if not value.__doc__ or value.__doc__.startswith(f"{value.__name__}("):  # a dataclass's own
            missing.append(value.__name__)
    assert not missing


def test_a_result_explains_each_of_its_fields():
    missing = [
        f"{kind.__name__}.{name}"
        for kind in returned_classes(exported(fe).values())
        for name in inspect.get_annotations(kind)
        if name[0] != "_" and not re.search(rf"^ +(\w+, )*{name}[:,] ", kind.__doc__, re.MULTILINE)
    ]
    assert not missing


def test_help_shows_each_option_each_result_and_an_example(package):
    for model in exported(package).values():
        if isinstance(model, type) and issubclass(model, Model):
            shown = one_line(pydoc.plain(pydoc.render_doc(model)).replace(" | ", " "))
            for entry in options_of(model):
                assert is_sentence(entry.help), (model, entry.name)
                assert one_line(f"{entry.name}={entry.default!r}: {entry.help}") in shown
            results = [name for name in members(model) if name.endswith("_")]
            assert [name for name in results if f" {name}: " in shown] == results
            assert ">>> " in model.__doc__, model


def test_an_options_text_is_also_its_flags(capsys):
    with pytest.raises(SystemExit):
        build_parser().parse_args(["lda", "--help"])
    (text,) = (entry.help for entry in options_of(fe.LDA) if entry.name == "threads")
    assert text in one_line(capsys.readouterr().out)
    assert text in (ROOT / "docs/reference/LDA.md").read_text("utf-8")


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.name)
def test_each_command_and_flag_is_explained_in_sentences(command):
    parser = type(build_parser())(add_help=False)
    command.declare(parser)
    assert is_sentence(command.help)
    assert not [action.dest for action in parser._actions if not is_sentence(action.help)]
    assert parser.format_help()


@dataclasses.dataclass
class Declared:
    min_size: int = option(1, integer(0), 'Keeps 5% more than `exact=False` or `"all"` would.')
    exact: bool = option(True, SWITCH, "Ignores `min_size`, even `min_size=2`, but not `other`.")
    method: str = option("fast", one_of("fast", "exact"), "`exact` is slower.")


def test_a_flags_text_names_flags():
    parser = type(build_parser())()
    add_flags(parser, "sizes", options_of(Declared))
    shown = one_line(parser.format_help()).replace("- ", "-")
    assert "Keeps 5% more than `--no-exact` or `all` would. The default is 1." in shown
    assert "Ignores `--min-size`, even `--min-size 2`, but not `other`. The default is on." in shown
    assert "--method {fast,exact} `exact` is slower. The default is fast." in shown


def test_a_function_gets_the_options_that_it_takes_with_its_own_defaults():
    @with_options(Declared)
    def shrink(text, min_size=3):
        """Shrinks <b> and __it__.

        Args:
            text: A | b,
                and more.

        >>> 1 + 1
        2
        """

    assert from_docstring(shrink).split("\n\n") == [
        r"Shrinks &lt;b> and \_\_it__.",
        "| Argument | Meaning |\n| --- | --- |\n| `text` | A \\| b, and more. |",
        "| Option | Default | Meaning |\n| --- | --- | --- |\n"
        f"| `min_size` | `3` | {options_of(Declared)[0].help} Takes an integer of 0 or more. |",
        "```pycon\n>>> 1 + 1\n2\n```",
    ]


def test_a_signature_keeps_its_types_but_does_not_show_them():
    class Mine(fe.LDA):
        """Mine."""

        def __init__(self, size=2):
            super().__init__(n_topics=size)

    assert (str(inspect.signature(Mine)), Mine.__doc__) == ("(size=2)", "Mine.")
    assert inspect.signature(fe.LDA).parameters["n_topics"].annotation is int
    assert "n_topics=20, " in str(inspect.signature(fe.LDA))
