"""The report, as a reader uses it in Chromium."""

import ast
import csv
import html
import re
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import fastembed as fe
from fastembed.cli.topic_labels import read_labels
from fastembed.corpus.vocabulary import PackedWords, counts_of, find_keys
from fastembed.models.model import fitted_of
from fastembed.topics.fitted import FittedTopics
from fastembed.topics.report import build_report
from tests.helpers import group_of, planted_documents, refused
from tests.topics.browser import chromium

MARKUP = [
    "</script><script>window.ran=1</script>",
    "<img/src=x/onerror=window.ran=1>",
    "<!--",
    "$css&amp;",
]
DOCUMENTS = planted_documents(n_groups=3, n_documents=60) + [MARKUP * 3] * 9
TEXTS = [f"<b>Text {number}</b> é\u2028{MARKUP[0]}" for number in range(len(DOCUMENTS))]
LISTED = "#topics button > :first-child"


@pytest.fixture(scope="module")
def running_browser(tmp_path_factory):
    if not shutil.which("chromium"):
        pytest.skip("needs Chromium")
    with chromium(tmp_path_factory.mktemp("browser")) as browser:
        yield browser


@pytest.fixture
def page(running_browser):
    """Whatever a test does, the page must have no error and ask for nothing but its own file."""
    yield running_browser
    assert running_browser.errors() == []
    assert len(running_browser.events("Network.requestWillBeSent")) == 1
    running_browser.value("try { localStorage.clear() } catch {}")


@pytest.fixture(scope="module")
def lda():
    metadata = {MARKUP[1]: [MARKUP[n % 4] for n in range(len(DOCUMENTS))]}
    corpus = fe.Corpus(DOCUMENTS, metadata=metadata)
    return fe.LDA(n_topics=4, iterations=50, seed_words={3: MARKUP}).fit(corpus)


@pytest.fixture(scope="module")
def documents():
    generator = np.random.default_rng(0)
    return [[f"w{word}" for word in generator.zipf(1.2, 30) % 200] for _ in range(100)]


@pytest.fixture(scope="module")
def study(documents):
    sizes = pd.Categorical(["small", "large", None, "medium"] * 25, ["small", "medium", "large"])
    metadata = {
        "year": [1990 + n % 10 for n in range(100)],
        "party": ["Whig", "Tory", "Green", "Tory"] * 25,
        "size": sizes,
        "day": np.datetime64("2024-01-01") + np.arange(100).astype("m8[D]"),
        "url": [f"address {n}" for n in range(100)],
    }
    table = pd.DataFrame({"text": documents, "id": [f"d{n}" for n in range(100)], **metadata})
    corpus = fe.Corpus(table, column="text", id_column="id", metadata=list(metadata))
    return fe.LDA(n_topics=5, iterations=30).fit(corpus)


def report_of(model, kind=FittedTopics, labels=None, **changes):
    """With some of what the model learned changed, or as another kind of fit."""
    fit = fitted_of(model).learned
    fit = kind(fit.topics, fit.corpus, fit.document_counts, fit.n_columns)
    return build_report(replace(fit, **changes), [], None, labels)


def choose(page, topic):
    page.click(f'#topics [data-topic="{topic}"]')


def name(page, topic, text):
    choose(page, topic)
    page.fill("#name", text)


def shown_groups(page):
    cells = "[...row.cells].map((cell) => cell.textContent).filter(Boolean)"
    return page.value(f'all("#groups tr").map((row) => {cells})')


def test_topics_words_and_documents_are_the_models(page, study, documents):
    page.open(study.report().html)
    assert page.value('one("#trace polyline").points.length') == 30
    for topic in range(5):
        page.click(f'#map [data-topic="{topic}"]')
        assert page.text("#title") == f"Topic {topic}"
        assert page.text("#topics .chosen > :first-child") == str(topic)
        for relevance in (0, 1):
            page.set("#relevance", 10 * relevance)
            words = [word for word, _ in study.top_words(topic, 20, relevance=relevance)]
            assert page.texts("#words .clipped") == words
        position, share = study.top_documents(topic)[0]
        assert page.texts("blockquote")[0].split() == documents[position]
        marks = page.texts("article:first-child mark")
        assert marks == [word for word in documents[position] if word in words]
        facts = page.texts("article:first-child .note > span")
        assert float(facts[0][6:-1]) == pytest.approx(100 * share, abs=0.06)
        assert facts[1:3] == [f"id d{position}", f"year {1990 + position % 10}"]
        assert facts[-1] == f"url address {position}"


def test_markup_stays_text(page, lda):
    page.open(lda.report(texts=TEXTS, labels={3: MARKUP[1]}).html)
    name(page, 0, MARKUP[0])
    choose(page, 3)
    page.fill("#search", "<")
    assert page.value('[window.ran, all("img, blockquote :not(mark)").length]') == [None, 0]
    assert page.value('one("#name").value') == page.text("#topics .chosen b") == MARKUP[1]
    assert sorted(page.texts("#words .clipped")) == sorted(MARKUP)
    assert page.texts("#words .number") == ["27 of 27"] * 4
    assert sorted(page.texts("#matches button")) == sorted(MARKUP[:3])
    assert page.texts("blockquote")[0] == TEXTS[lda.top_documents(3)[0][0]]
    assert page.text("#column") == f"by {MARKUP[1]}"
    assert sorted(page.texts("#groups th")) == sorted(MARKUP)


class TestPrevalence:
    @pytest.mark.parametrize("column", ["year", "party", "size", "day"])
    def test_it_agrees_with_the_table(self, page, study, column):
        page.open(study.report().html)
        choose(page, 2)
        page.set("#column", f"by {column}")
        page.click("#by-group")
        table, shown = study.prevalence(column), shown_groups(page)
        assert [(group, int(size)) for group, _, size in shown] == [
            ("(missing)" if row["group"] is None else str(row["group"])[:10], row["documents"])
            for row in table
        ]
        means = [float(mean[:-1]) / 100 for _, mean, _ in shown]
        assert means == pytest.approx(table["topic_2"].tolist(), abs=0.00051)
        assert page.shows("#trend") == (column in ("year", "day"))
        assert page.shows("#caution")
        assert "effects" in page.text("#caution")

    def test_a_trend_has_a_point_for_each_year(self, page, study):
        page.open(study.report().html)
        choose(page, 1)
        heights = page.value('[...one("#trend polyline").points].map((point) => -point.y)')
        assert np.corrcoef(heights, study.prevalence("year")["topic_1"])[0, 1] > 0.9999
        page.click("#trend g:last-child .reach")
        assert re.fullmatch(r"1999: [\d.]+%, in 10 documents\.", page.text("#reading"))

    def test_categories_keep_their_order_and_names_go_by_share(self, page, study):
        page.open(study.report().html)
        choose(page, 0)
        page.set("#column", "by size")
        assert page.texts("#groups th") == ["small", "medium", "large", "(missing)"]
        page.set("#column", "by party")
        table = study.prevalence("party")
        assert page.texts("#groups th") == list(table["group"][np.argsort(-table["topic_0"])])
        assert "url" in page.text("#left-out")

    def test_passages_are_counted_with_their_sources(self, page):
        corpus = fe.Corpus(DOCUMENTS[:3], metadata={"party": list("ABA")}).split(5)
        page.open(fe.LDA(n_topics=2, iterations=2).fit(corpus).report().html)
        sizes = sorted((group, *sizes) for group, _, *sizes in shown_groups(page))
        assert sizes == [("A", "8", "2"), ("B", "4", "1")]


class TestSearch:
    def test_it_finds_the_topic_of_a_word(self, page, lda):
        page.open(lda.report().html)
        page.fill("#search", "G1W4")
        (found,) = page.texts(LISTED)
        assert group_of(lda.top_words(int(found))[0][0]) == "g1"
        page.press("Escape")
        assert len(page.texts(LISTED)) == 4

    def test_it_finds_words_that_no_topic_lists(self, page, study):
        fit = fitted_of(study).learned
        rankings = [study.top_words(t, 20, relevance=r / 10) for t in range(5) for r in range(11)]
        unlisted = sorted(set(fit.vocabulary) - {word for top in rankings for word, _ in top})
        page.open(study.report().html)
        assert len(unlisted) >= 5
        for word, at in zip(unlisted[:5], find_keys(fit.vocabulary, unlisted[:5]), strict=True):
            page.fill("#search", word)
            counts = fit.topics.word_counts[at].toarray()[0]
            shown = list(map(float, page.texts("#topics button > :nth-child(3)")))
            assert shown == sorted(shown, reverse=True)
            assert shown == pytest.approx(counts[list(map(int, page.texts(LISTED)))], abs=0.051)
            assert f"“{word}” occurs {counts_of(fit.vocabulary)[at]} time" in page.text("#found")

    def test_it_offers_longer_words_and_finds_names(self, page):
        model = fe.LDA(n_topics=2, seed_words=[["zürich"], ["zurich's"]], iterations=20)
        page.open(model.fit([["zürich"] * 5, ["zurich's"] * 9]).report(labels=["", "Banks"]).html)
        page.fill("#search", "Zurich")
        assert (page.texts("#matches button"), page.texts(LISTED)) == (
            ["zürich", "zurich's"],
            ["0"],
        )
        page.click("#matches :last-child")
        assert page.texts(LISTED) == ["1"]
        page.fill("#search", "bank")
        assert (page.text("#found"), page.texts(LISTED)) == ("The model has no such word.", ["1"])

    def test_a_topics_word_leads_to_its_topics_and_is_marked(self, page, lda):
        page.open(lda.report().html)
        word = page.texts("#words .clipped")[0]
        page.click("#words button")
        assert page.text('#matches [aria-pressed="true"]') == word
        assert set(page.texts("mark.sought")) == {word}


@pytest.mark.parametrize(
    ("text", "words", "marks"),
    [
        ("“Tea,” (TEA) teapot; steam tea.", "tea", ["Tea", "TEA", "tea"]),
        (
            "Don\u2019t! Zu\u0308rich, co\xadop",
            "don't zürich coop",
            ["Don\u2019t", "Zu\u0308rich", "co\xadop"],
        ),
        ("ΟΔΟΣ! Война, İSTANBUL", "οδος война istanbul", ["ΟΔΟΣ", "Война", "İSTANBUL"]),
        ("😀 New  York, well-known", "new_york well_known", ["New  York", "well-known"]),
        ("我们喜欢北京的AI。", "喜欢 北京 ai", ["喜欢", "北京", "AI"]),
        ("कि किताब। سلام، عالم", "किताब سلام", ["किताब", "سلام"]),
        ("c++ or (a|b)* in 1815, not 18150", "c++ (a|b)* 1815", ["c++", "(a|b)*", "1815"]),
    ],
)
def test_words_are_marked_as_they_were_written(page, text, words, marks):
    model = fe.LDA(n_topics=1, iterations=1).fit([words.split()])
    page.open(model.report(texts=[text]).html)
    assert (page.text("blockquote"), page.texts("mark")) == (text, marks)


def test_part_of_another_topics_word_is_not_marked(page):
    model = fe.LDA(n_topics=2, iterations=20, seed_words=[["国", "york"], ["中国", "new_york"]])
    model.fit([["国", "york"] * 9, ["中国", "new_york"] * 9])
    page.open(model.report(texts=["中国的国 York, New York", ""]).html)
    choose(page, 0)
    assert page.value('one("blockquote").innerHTML') == (
        "中国的<mark>国</mark> <mark>York</mark>, New York"
    )


class TestNames:
    def test_a_name_is_used_everywhere_at_once(self, page, study):
        page.open(study.report(labels={4: "Trade"}).html)
        name(page, 2, " War ")
        assert page.text("#topics .chosen b") == "War"
        assert page.text("#map .chosen title") == "2: War"
        assert "“War”" in page.text("#grouping")
        page.set("#order", "by name")
        assert page.texts(LISTED)[:2] == ["4", "2"]
        name(page, 1, "War")
        assert page.text("#namesake") == "Topic 2 has the same name."

    def test_names_outlast_a_reload_but_keep_to_their_model(self, page, study, lda):
        def names_in(report):
            page.open(report.html)
            page.set("#order", "by number")
            return page.texts("#topics b")[:3]

        report = study.report(labels={1: "Trade", 2: "Navy"})
        page.open(report.html)
        name(page, 0, "War")
        name(page, 1, "")
        assert names_in(report) == ["War", "", "Navy"]
        assert names_in(study.report(labels={0: "Peace"})) == ["Peace", "", ""]
        assert names_in(lda.report()) == ["", "", ""]

    def test_exported_names_come_back_and_run_no_formula(self, page):
        given = ["=1+1", "-", "'@a", 'a;"+b', "a\t=b\n-c", 'say "no", \\n', "é😀", "'tis", "label"]
        labels = dict(enumerate(given))
        page.open(fe.LDA(n_topics=11, iterations=1).fit(DOCUMENTS).report(labels=labels).html)
        name(page, 10, "+typed")
        labels[10] = "+typed"
        pasted = page.value('one("#export").value')
        assert ast.literal_eval(pasted.removeprefix("labels=")) == labels
        path = page.download("#download")
        assert read_labels([str(path)]) == labels
        lines = path.read_text("utf-8-sig").splitlines()
        assert lines[0] == "topic,label"
        for mark in ",;\t":
            cells = [cell for row in csv.reader(lines, delimiter=mark) for cell in row]
            assert not any(cell.lstrip(' "').startswith(tuple("=+-@")) for cell in cells)

    def test_a_notebook_can_export_names_though_it_cannot_store_them(self, page, study):
        page.open(f'<body style="margin:0">{study.report()._repr_html_()}')
        name(page, 3, "War")
        assert "cannot be stored" in page.text("#kept")
        assert read_labels([str(page.download("#download"))]) == {3: "War"}

    def test_a_models_own_names_are_the_default(self, page, lda):
        class Named(FittedTopics):
            topic_names = ["a", "b", "c", "d"]  # noqa: RUF012

        page.open(report_of(lda, Named, labels={1: "mine"}).html)
        page.set("#order", "by number")
        assert page.texts("#topics b") == ["a", "mine", "c", "d"]


def test_stability_is_shown_and_sorts_where_it_is_known(page, lda):
    page.open(lda.report().html)
    assert not page.shows(".stability")
    assert "stability" not in page.text("#order") + page.text("#facts")
    page.open(report_of(lda, stability=np.array([0.5, 0, 1, 0.25])).html)
    page.set("#order", "by stability")
    assert page.texts(LISTED) == ["2", "0", "3", "1"]
    assert page.texts("#topics .stability") == ["1.00", "0.50", "0.25", "0.00"]
    choose(page, 1)
    assert "stability 0.00: with other seeds, it is often split" in page.text("#facts")
    choose(page, 2)
    assert "nearly always comes back" in page.text("#facts")


def test_words_over_time_stand_under_the_words(page, lda):
    class Drifting(FittedTopics):
        def words_over_time(self, topic, topn):
            return [("1990", np.array([topic, 5])), (MARKUP[1], np.array([7]))]

    page.open(lda.report().html)
    assert not page.shows("#drift")
    page.open(report_of(lda, Drifting).html)
    choose(page, 2)
    words = list(lda.vocabulary_)
    assert page.shows("#drift")
    assert page.texts("#times > *") == ["1990", f"{words[2]}, {words[5]}", MARKUP[1], words[7]]


def test_topics_can_be_chosen_and_named_with_the_keyboard(page, study):
    page.open(study.report().html)
    listed = page.texts(LISTED)
    page.press("Tab", "Tab", "Tab", "ArrowDown", "Enter")
    page.type("second")
    page.press("Enter", "End", "Enter")
    page.type("last")
    assert page.texts("#topics b") == ["", "second", "", "", "last"]
    page.press("Enter", "Tab")
    assert page.value("document.activeElement.tagName") == "SUMMARY"  # a list is one stop
    page.fill("#search", "second")
    page.press("Enter")
    assert page.text("#title") == f"Topic {listed[1]}"


@pytest.mark.parametrize("width", [375, 800])
def test_nothing_overflows_a_narrow_screen(page, width):
    long = "x" * 150
    corpus = fe.Corpus([[long, "tea"] * 4] * 3, metadata={long: [long, "a", None]}).split(4)
    model = fe.LDA(n_topics=2, iterations=2).fit(corpus)
    page.open(report_of(model, labels=[long, long], stability=np.ones(2)).html, width)
    page.fill("#search", "x")
    boxes = 'all("html, section, #table, #topics")'
    assert page.value(f"{boxes}.filter((box) => box.scrollWidth > box.clientWidth).length") == 0


@pytest.mark.parametrize("n_topics", [1, 2, 1000])
def test_any_number_of_topics_is_drawn_even_if_empty(page, n_topics):
    page.open(fe.LDA(n_topics=n_topics, iterations=1).fit([[1, 2, 1], [3]]).report().html)
    page.click("#topics > :last-child")
    assert page.text("#title") == f"Topic {page.texts(LISTED)[-1]}"
    assert len(page.texts("#map g circle")) == n_topics
    assert not page.value('/NaN|undefined/.test(one("nav").innerHTML + one("main").innerHTML)')
    assert "metadata=" in page.text("#left-out")


@pytest.mark.parametrize("kind", [fe.LDA, fe.VariationalLDA, fe.PLSI])
def test_counts_have_a_report(page, kind):
    page.open(kind(n_topics=1).fit(sparse.csr_matrix([[3, 0, 1], [2, 0, 0]])).report().html)
    assert page.texts("#words .clipped") == ["0", "2"]
    assert "in no order" in page.text("#wording")


def test_documents_may_have_stayed_on_a_cluster(page, lda):
    fit = fitted_of(lda).learned
    gone = {"corpus": fit.corpus[:0], "document_counts": fit.document_counts[:0]}
    page.open(report_of(lda, **gone).html)
    assert "cluster" in page.text("#wording")
    assert "cluster" in page.text("#left-out")
    assert not page.shows("#table")
    assert page.texts("#words .clipped")


def test_the_page_is_self_contained_and_shows_in_a_notebook(lda, tmp_path):
    report = lda.report(tmp_path / "topics.html")
    assert (tmp_path / "topics.html").read_text("utf-8") == report.html
    assert not re.search(r"https?:|<link|<script src|@import", report.html)
    assert html.unescape(re.search('srcdoc="([^"]*)"', report._repr_html_())[1]) == report.html
    with refused(ValueError, "texts has 2 entries for 69 documents"):
        lda.report(texts=["a", "b"])


def test_a_giant_document_is_quoted_without_spelling_all_of_it(monkeypatch):
    words = [f"w{n % 50}" for n in range(20_000)]
    model, sizes = fe.LDA(n_topics=2, iterations=1).fit([words]), []
    tolist = PackedWords.tolist
    monkeypatch.setattr(PackedWords, "tolist", lambda w: sizes.append(len(w)) or tolist(w))
    assert " ".join(words)[:600] in model.report().html
    assert max(sizes) < 1000
