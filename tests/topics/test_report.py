"""The report, as headless Chromium shows it."""

import html
import json
import re
import shutil
import subprocess

import numpy as np
import pytest

import fastembed as fe
from fastembed.corpus.vocabulary import PackedWords
from tests.helpers import group_of, planted_documents, refused

MARKUP = [
    "</script><script>window.ran=1</script>",
    "<img/src=x/onerror=window.ran=1>",
    "<!--",
    "$css&amp;",
]
DOCUMENTS = planted_documents(n_groups=3, n_documents=60) + [MARKUP * 3] * 9
TEXTS = [f"<b>Text {number}</b> é\u2028{MARKUP[0]}" for number in range(len(DOCUMENTS))]

PROBE = """<script>
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((element) => element.textContent);
function set(id, value) {
  const input = document.getElementById(id);
  input.value = value;
  input.dispatchEvent(new Event("input"));
}
const click = (selector) => all(selector)[0].dispatchEvent(new Event("click"));
document.body.dataset.result = JSON.stringify((() => { %s })());
</script>"""


@pytest.fixture
def browse(tmp_path):
    """Opens a page, runs a script after the page's own, and returns the script's result."""
    if not shutil.which("chromium"):
        pytest.skip("needs Chromium")

    def browse(report, script):
        page = tmp_path / "page.html"
        page.write_text(report.html.replace("</body>", PROBE % script + "</body>"), "utf-8")
        flags = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
        flags += ["--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={tmp_path}/profile"]
        command = ["chromium", *flags, "--dump-dom", page.as_uri()]
        dom = subprocess.run(command, capture_output=True, check=True, timeout=120).stdout.decode()
        return json.loads(html.unescape(re.search('<body data-result="([^"]*)"', dom)[1]))

    return browse


@pytest.fixture(scope="module")
def lda():
    return fe.LDA(n_topics=4, iterations=50, seed_words={3: MARKUP}).fit(DOCUMENTS)


def test_topics_words_and_documents_are_the_models(browse):
    generator = np.random.default_rng(0)
    documents = [[f"w{word}" for word in generator.zipf(1.2, 30) % 200] for _ in range(100)]
    lda = fe.LDA(n_topics=5, iterations=30).fit(documents)
    shown = browse(
        lda.report(),
        """return [0, 1, 2, 3, 4].map((topic) => {
          click(`#map [data-topic="${topic}"]`);
          const words = [0, 10].map((step) => (set("relevance", step), texts("#words .clipped")));
          return [texts("#title")[0], texts("#topics .chosen b")[0], words, texts("blockquote")[0],
                  all("#trace polyline")[0].points.length];
        });""",
    )
    for topic, (title, row, words, quote, points) in enumerate(shown):
        assert (title, row, points) == (f"Topic {topic}", str(topic), 30)
        assert words == [[w for w, _ in lda.top_words(topic, 20, relevance=r)] for r in (0, 1)]
        assert quote.split() == documents[lda.top_documents(topic)[0][0]]


def test_markup_stays_text(browse, lda):
    ran, elements, title, words, counts, quote = browse(
        lda.report(texts=TEXTS, labels={3: MARKUP[1]}),
        """click('#topics [data-topic="3"]');
        return [window.ran ?? null, all("img, blockquote *").length, texts("#title")[0],
                texts("#words .clipped"), texts("#words .number"), texts("blockquote")[0]];""",
    )
    assert (ran, elements, title) == (None, 0, f"Topic 3: {MARKUP[1]}")
    assert sorted(words) == sorted(MARKUP)
    assert counts == ["27 of 27"] * 4
    assert quote == TEXTS[lda.top_documents(3)[0][0]]


def test_search_finds_the_topic_of_a_word(browse, lda):
    (found,) = browse(
        lda.report(), 'set("search", "G1W4"); return texts("#topics button:not(.unmatched) b");'
    )
    assert group_of(lda.top_words(int(found))[0][0]) == "g1"


@pytest.mark.parametrize("n_topics", [1, 2, 500])
def test_any_number_of_topics_is_drawn_even_if_empty(browse, n_topics):
    report = fe.LDA(n_topics=n_topics, iterations=1).fit([[1, 2, 1], [3]]).report()
    script = """click('#map g:last-child');
        return [all("#map circle").length, texts("#title").length,
            all("main")[0].innerHTML.includes("NaN")];"""
    assert browse(report, script) == [n_topics, 1, False]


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
