import matplotlib
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.multitest import multipletests

import fastembed as fe
from fastembed.topics.analysis.effects import estimate
from fastembed.topics.analysis.outcomes import Outcomes
from fastembed.topics.analysis.regression import Regression
from tests.helpers import refused

matplotlib.use("Agg")

N_TOPICS = 6


def speeches(lengths, seed=0):
    """Each has shares of its own, and a topic's words are its own."""
    generator = np.random.default_rng(seed)
    shares = generator.dirichlet(np.full(N_TOPICS, 0.25), len(lengths))
    return [
        [f"t{topic}w{generator.integers(8)}" for topic in generator.choice(N_TOPICS, n, p=own)]
        for n, own in zip(lengths, shares, strict=True)
    ]


def fitted(corpus, model=fe.LDA):
    return model(n_topics=N_TOPICS, iterations=30, threads=1).fit(corpus)


@pytest.fixture(scope="module")
def lda():
    numbers = np.arange(80)
    metadata = {"year": 1900 + numbers, "party": np.array(["red", "blue"])[numbers // 4 % 2]}
    texts = speeches(40 + 40 * (numbers % 7))
    return fitted(fe.Corpus(texts, metadata=metadata | {"speaker": numbers // 4}).split(40))


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    from matplotlib import pyplot

    pyplot.close("all")


def widths(table):
    return table["high"] - table["low"]


def test_the_table(lda):
    formula = "party + bs(year, df=4)"
    table = lda.effects(formula).to_pandas()
    assert list(table) == ["topic", "term", "estimate", "low", "high", "p", "p_adjusted"]
    frame = lda.document_table().to_pandas()
    for topic, rows in table.groupby("topic"):
        expected = smf.ols(f"topic_{topic} ~ {formula}", frame).fit().params
        assert rows["estimate"].to_numpy() == pytest.approx(expected.to_numpy())
    for _, rows in table.groupby("term"):
        assert rows["p_adjusted"].to_numpy() == pytest.approx(
            multipletests(rows["p"], 0, "fdr_bh")[1]
        )
    assert ((table["p"] < 0.05) == (table["low"] * table["high"] > 0)).all()
    assert table.equals(lda.effects(formula).to_pandas())


def test_an_interval_ends_at_zero_where_its_level_meets_p(lda):
    row = list(lda.effects("party", topics=2))[1]
    bounds = list(lda.effects("party", topics=2, level=1 - row["p"]))[1]
    assert min(abs(bounds["low"]), abs(bounds["high"])) < 1e-9


@pytest.mark.parametrize("model", [fe.LDA, fe.VariationalLDA, fe.PLSI])
def test_uncertain_shares_widen_the_intervals(model):
    model, labels = fitted(speeches([8] * 400), model), np.arange(400) % 2
    learned, regression = (
        model._fitted().learned,
        Regression.of(np.c_[[1] * 400, labels], np.arange(400)),
    )
    generator = np.random.default_rng(0)
    draws = [regression.fit(learned.draw_shares(slice(400), generator))[0][1] for _ in range(400)]
    variances = regression.fit(model.doc_topic_)[1][1] + np.var(draws, axis=0)
    table = model.effects("x", {"x": labels})
    assert widths(table)[1::2] == pytest.approx(2 * 1.966 * np.sqrt(variances), rel=0.03)
    assert (
        widths(table)[1::2] > 2.04 * 1.966 * np.sqrt(regression.fit(model.doc_topic_)[1][1])
    ).all()


@pytest.mark.parametrize(
    ("lengths", "split"),
    [(40 + 40 * (np.arange(60) % 7), 40), ([100] * 200, None), ([20] * 500, None)],
    ids=["passages", "unsplit", "short"],
)
def test_random_labels_seldom_have_an_effect(lengths, split):
    corpus = fe.Corpus(speeches(lengths)).split(split or 1000)
    learned, sources = fitted(corpus)._fitted().learned, corpus.metadata["document"]
    generator, excluded = np.random.default_rng(0), []
    outcomes = Outcomes.of(learned, None, None)
    for _ in range(40):  # five labels at a time, to be quick
        labels = generator.integers(2, size=(len(lengths), 5))[sources]
        regression = Regression.of(np.c_[np.ones(len(corpus)), labels], sources)
        found = estimate(learned, regression, outcomes, 0.95)
        excluded.append(found.low[1:] * found.high[1:] > 0)
    assert 0.03 <= np.mean(excluded) <= 0.07


def planted_intervals(generator, n_studies=20, size=24):
    """In each study, half of the speeches have 0.3 more of topic 1, which has one word."""
    labels = np.tile(np.arange(size) >= size // 2, n_studies)
    shares = generator.beta(np.where(labels, 3, 1.5), np.where(labels, 2, 3.5))
    lengths = generator.integers(1, 4, len(labels)) * 50
    tokens = (generator.random(lengths.sum()) < shares.repeat(lengths)).astype(np.int64)
    corpus = fe.Corpus.from_arrays(tokens, np.r_[0, lengths.cumsum()]).split(50)
    lda = fe.LDA(n_topics=2, iterations=20, seed_words=[[0], [1]], learn_priors=False, threads=1)
    data = {"study": np.arange(len(labels)) // size, "label": labels}
    table = lda.fit(corpus).effects("0 + C(study) + C(study):label", data, topics=1)
    return table["low"][n_studies:], table["high"][n_studies:]


def test_a_planted_effect_is_covered():
    generator = np.random.default_rng(0)
    low, high = np.hstack([planted_intervals(generator) for _ in range(10)])
    assert 0.92 <= np.mean((low < 0.3) & (high > 0.3)) <= 0.98
    assert np.mean(low > 0) > 0.7


def test_clusters(lda):
    by_source, sources = lda.effects("party"), lda.metadata_["document"]
    assert (widths(by_source) > 1.4 * widths(lda.effects("party", cluster=None))).all()
    for same in (sources, [f"s{n}" for n in range(80)]):
        assert widths(lda.effects("party", cluster=same)) == pytest.approx(widths(by_source))
    by_speaker = widths(lda.effects("party", cluster="speaker"))
    assert widths(lda.effects("party", {"x": np.arange(80) // 4}, "x")) == pytest.approx(by_speaker)
    assert not np.allclose(by_speaker, widths(by_source))


def test_clusters_and_data_follow_their_index():
    frame = pd.DataFrame(
        {"text": speeches([20] * 40), "x": np.arange(40) % 3, "by": np.arange(40) // 4}
    )
    frame.index = [f"d{n}" for n in range(40)]
    lda, mixed = fitted(frame["text"]), frame.sample(frac=1, random_state=0)
    expected = lda.effects("x", frame, "by")
    assert list(lda.effects("x", mixed, mixed["by"])) == list(expected)


def test_a_term_of_one_cluster_has_no_interval(lda):
    with pytest.warns(fe.FastembedWarning, match=r"single cluster.*I\(speaker == 3\)"):
        table = lda.effects("party + I(speaker == 3)", cluster="speaker", topics=0)
    for name in ("low", "high", "p", "p_adjusted"):
        assert np.isnan(table[name]).tolist() == [False, False, True]
    assert np.isfinite(table["estimate"]).all()


def test_topics_are_chosen_merged_and_named(lda):
    every = lda.effects("party")
    chosen = lda.effects("party", topics=[4, 1], labels={1: "tax"})
    assert chosen["topic"].tolist() == [4, 4, "tax", "tax"]
    assert chosen["low"] == pytest.approx(every["low"][[8, 9, 2, 3]])
    merged = lda.effects("party", topics={"first": 0, "rest": range(1, N_TOPICS)})
    assert merged["topic"].tolist() == ["first", "first", "rest", "rest"]
    assert merged["estimate"][3] == pytest.approx(-every["estimate"][1], abs=1e-6)
    assert widths(merged)[2:] == pytest.approx(widths(every)[:2], abs=1e-6)


def test_work_in_pieces_gives_the_same(lda, monkeypatch):
    whole = lda.effects("party + year")
    monkeypatch.setattr("fastembed.topics.analysis.effects._RUN_SHARES", 500)
    monkeypatch.setattr("fastembed.topics.analysis.effects._FEWEST_OUTCOMES", 4)
    pieces = lda.effects("party + year")
    assert pieces["estimate"] == pytest.approx(whole["estimate"])
    assert widths(pieces) == pytest.approx(widths(whole), rel=0.002)


@pytest.mark.parametrize(
    ("options", "mentions"),
    [
        ({"level": 95}, ["level", "0.95"]),
        ({"cluster": "author"}, ["'author'", "'speaker'"]),
        ({"cluster": [1] * 80}, ["several clusters"]),
        ({"cluster": [1, 2]}, ["cluster has 2 entries"]),
        ({"cluster": "x", "data": {"x": [1, None] * 40}}, ["'x'", "missing"]),
        ({"data": {"party": ["a", "b"]}}, ["'party'", "2 entries"]),
        ({"topics": [N_TOPICS]}, ["topics", "0 to 5"]),
        ({"topics": {"war": [1, 1]}}, ["'war'", "each once"]),
        ({"topics": []}, ["one topic or more"]),
        ({"topics": {"all": range(N_TOPICS)}}, ["1 in every document"]),
        ({"labels": {1: "war", 3: "war"}}, ["topics={'war': [1, 3]}"]),
    ],
)
def test_faults_are_named(lda, options, mentions):
    with refused(ValueError, *mentions):
        lda.effects("party", **options)


def test_the_plot_of_effects(lda):
    table = lda.effects("party + bs(year, df=4)", labels={0: r"$\oops$"})
    ax = lda.plot_effects(table)
    ax.figure.canvas.draw()
    rows = [row for row in table if row["term"] == "party[T.red]"]
    rows.sort(key=lambda row: -row["estimate"])
    drawn = [segment[:, 0].tolist() for segment in ax.collections[0].get_segments()]
    assert drawn == [[row["low"], row["high"]] for row in rows]
    names = [label.get_text().partition(":")[0] for label in ax.get_yticklabels()]
    assert names == [str(row["topic"]) for row in rows]
    assert lda.plot_effects(table.to_pandas(), "Intercept", ax=ax) is ax
    with refused(ValueError, "name the term", "'year'"):
        lda.plot_effects(lda.effects("party + year"))
    with refused(ValueError, "no term 'party'", "party[T.red]"):
        lda.plot_effects(table, "party")
    with refused(TypeError, "model.effects("):
        lda.plot_effects("party")


def test_a_curve_of_prevalence_is_the_regression(lda):
    ax = lda.plot_prevalence("year", topics={r"_$\oops$": [0, 1]}, df=1)
    ax.figure.canvas.draw()
    table = lda.effects("I(year - 1900)", topics={"both": [0, 1]})
    curve, dots = ax.lines
    start, slope = table["estimate"]
    assert curve.get_ydata() == pytest.approx(start + slope * (curve.get_xdata() - 1900))
    band = ax.collections[0].get_paths()[0].vertices
    edge = band[band[:, 0] == 1900, 1]
    assert [edge.min(), edge.max()] == pytest.approx([table["low"][0], table["high"][0]], rel=0.01)
    means = lda.prevalence("year")
    assert dots.get_ydata() == pytest.approx(means["topic_0"] + means["topic_1"])
    assert ax.get_legend().get_texts()[0].get_text() == r"_$\oops$"


def test_prevalence_over_dates(lda):
    dates = np.datetime64("2020-02-01") + np.arange(len(lda.doc_topic_)).astype("m8[D]")
    ax = lda.plot_prevalence(dates)
    ends = ax.lines[0].get_xdata()[[0, -1]]
    assert np.abs(ends - dates[[0, -1]]).max() <= np.timedelta64(1, "s")
    assert len(ax.get_legend().get_texts()) == 5


def test_prevalence_by_group_has_a_point_each(lda):
    ax = lda.plot_prevalence("party", topics=3)
    assert [label.get_text() for label in ax.get_yticklabels()] == ["blue", "red"]
    assert ax.lines[0].get_xdata() == pytest.approx(lda.prevalence("party")["topic_3"])
    with pytest.warns(fe.FastembedWarning, match="single cluster"):
        lda.plot_prevalence(np.arange(80) == 5)
    with refused(ValueError, "same for every document"):
        lda.plot_prevalence([1990] * 80)
