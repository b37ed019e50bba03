"""Turns the results into the blocks of Markdown that the pages name."""

import textwrap
from decimal import Decimal
from operator import getitem

from .harness import markdown_row
from .results import ANALOGIES

NAMES = {
    "fasttext": "fastText",
    "mallet": "MALLET",
    "java": "Java",
    "python": "Python",
    "numpy": "NumPy",
    "scipy": "SciPy",
    "avx2": "AVX2",
    "avx512": "AVX-512",
    "neon": "NEON",
    "fastembed-program": "fastembed",
    "gensim-program": "gensim",
    "sklearn-batch": "scikit-learn",
}
WORD_TESTS = {
    ANALOGIES: "Analogies",
    "wordsim353": "WordSim-353",
    "men": "MEN",
    "simlex999": "SimLex-999",
}
WORD_RACES = {
    "Skip-gram, 5 epochs": ("skipgram", 100, 5),
    "Skip-gram, 2 epochs": ("skipgram", 100, 2),
    "Skip-gram, 2 epochs, 300 dimensions": ("skipgram", 300, 2),
    "CBOW, 5 epochs": ("cbow", 100, 5),
}


def shown(name):
    return NAMES.get(name, name)


def table(header, rows):
    return "\n".join(map(markdown_row, [header, ["---"] * len(header), *rows]))


def number(value):
    """Two digits, which is all that a timing bears, or the whole number."""
    return f"{value:,.0f}" if value >= 9.95 else f"{value:#.2g}"


def ratio(ours, theirs, measure="seconds"):
    return number(theirs[measure] / ours[measure])


def score(runs, measure, form=".3f"):
    return format(runs[measure], form).replace("-", "\N{MINUS SIGN}") if measure in runs else ""


def difference(run):
    return format(Decimal(f"{run['difference']:.0e}"), "f")


def both(ours, theirs, measure, form=".3f"):
    return f"{score(ours, measure, form)} / {score(theirs, measure, form)}"


def race_rows(title, contenders, scores):
    """A row for each contender. The first is ours, and each other row has its time over ours."""
    (_, ours), *_ = contenders.items()
    for name, runs in contenders.items():
        first, times = (title, "") if runs is ours else ("", ratio(ours, runs))
        cells = (score(runs, measure, form) for measure, form in scores.items())
        yield [first, shown(name), len(runs), number(runs["seconds"]), times, *cells]


def race_table(races, scores):
    """`scores` gives the heading and the format of each measure."""
    header = ["", "", "Runs", "Seconds", "Ratio", *(heading for heading, _ in scores.values())]
    forms = {measure: form for measure, (_, form) in scores.items()}
    return table(header, [row for race in races.items() for row in race_rows(*race, forms)])


def only(contenders, *names):
    return {name: contenders[name] for name in names if name in contenders}


def word_race(results, architecture, vector_size, epochs):
    runs = results.runs("words")
    return runs.where(architecture=architecture, vector_size=vector_size, epochs=epochs).by("name")


def lda_races(results):
    races = results.runs("lda").where(sweeps=100).by("topics")
    return {f"{n_topics:,} topics": runs.by("name") for n_topics, runs in sorted(races.items())}


def better(runs, test):
    """The recommended options sum the input and output vectors, so the peers may do so too."""
    return max(runs[measure] for measure in (test, f"summed {test}") if measure in runs)


def hardware(setup):
    return f"{setup['cores']} cores of {setup['processor']} with {shown(setup['instruction set'])}"


def machine(results):
    setup = results.setup
    versions = ", ".join(f"{shown(name)} {version}" for name, version in setup["versions"].items())
    return textwrap.fill(
        f"Measured on {results.date} at commit `{setup['commit'][:7]}`, on {hardware(setup)}, "
        f"under {setup['system']}. Each side had {setup['threads']} threads. "
        f"The versions were {versions}.",
        100,
    )


def word2vec(results):
    races = {
        title: only(word_race(results, *labels), "fastembed", "gensim", "fasttext")
        for title, labels in WORD_RACES.items()
    }
    scores = {test: (heading, ".3f") for test, heading in WORD_TESTS.items()}
    return race_table(races, scores | {"megabytes": ("Peak MB", ".0f")})


def recommended(results):
    def cells(name, epochs, runs):
        scores = (f"{better(runs, test):.3f}" for test in WORD_TESTS)
        return [name, epochs, len(runs), number(runs["seconds"]), *scores]

    skipgram = {epochs: word_race(results, "skipgram", 100, epochs) for epochs in (1, 2, 5)}
    rows = [("`Word2Vec.recommended`", n, race["recommended"]) for n, race in skipgram.items()]
    rows += [
        ("gensim's skip-gram", 5, skipgram[5]["gensim"]),
        ("gensim's CBOW", 5, word_race(results, "cbow", 100, 5)["gensim"]),
        ("fastText's skip-gram", 2, skipgram[2]["fasttext"]),
    ]
    header = ["", "Epochs", "Runs", "Seconds", *WORD_TESTS.values()]
    return table(header, (cells(*row) for row in rows))


def program(results):
    races = {"`Word2Vec(sentences, sg=1)`": results.runs("program").by("name")}
    return race_table(races, {test: (heading, ".3f") for test, heading in WORD_TESTS.items()})


def documents(results):
    runs, rows = results.runs("documents").by("name"), []
    for name in ("dbow", "dm"):
        pair = runs[name], runs[f"gensim-{name}"]
        cells = [name.upper()]
        for step in ("training", "inferring"):
            cells += [" / ".join(number(side[step]) for side in pair), ratio(*pair, step)]
        rows.append([*cells, both(*pair, "accuracy"), both(*pair, "finds itself")])
    header = ["", "Training, seconds", "Ratio", "Inference, seconds", "Ratio"]
    return table([*header, "Accuracy", "Finds itself"], rows)


def phrases(results):
    ours, theirs = results.runs("phrases").by("name").values()
    steps = [("Reading and finding", "finding", "phrases"), ("Joining", "joining", "tokens")]
    rows = []
    for title, step, count in steps:
        times = number(ours[step]), number(theirs[step]), ratio(ours, theirs, step)
        rows.append([title, *times, f"{both(ours, theirs, count, ',')} {count}"])
    return table(["", "Seconds", "gensim's", "Ratio", "Result, ours / gensim's"], rows)


def lda(results):
    races = {
        title: only(contenders, "fastembed", "tomotopy", "mallet")
        for title, contenders in lda_races(results).items()
    }
    scores = {
        "log_likelihood": ("Log-likelihood", ".3f"),
        "perplexity": ("Perplexity", ",.0f"),
        "npmi": ("NPMI", ".3f"),
        "megabytes": ("Peak MB", ".0f"),
    }
    return race_table(races, scores)


def variational_and_lsi(results):
    races = {
        "Variational LDA": results.runs("variational").by("name"),
        "LSI": results.runs("lsi").by("name"),
    }
    scores = {"perplexity": ("Perplexity", ",.0f"), "explained": ("Share explained", ".5f")}
    return race_table(races, scores)


def coherence(results):
    races = results.runs("coherence").by("measure")
    races = {f"`{measure}`": runs.by("name") for measure, runs in races.items()}
    return race_table(races, {"value": ("Value", ".4f")})


def training(results):
    races = {
        f"`{data}`": runs.by("name") for data, runs in results.runs("training").by("data").items()
    }
    scores = {"accuracy": ("Accuracy", ".3f"), "calibration error": ("Calibration error", ".3f")}
    return race_table(races, scores)


def predicting(results):
    rows = []
    for run in results.runs("predicting").runs:
        times = number(run["fasttext"]), number(run["one thread"])
        ratios = (number(run["fasttext"] / run[ours]) for ours in ("one thread", "two threads"))
        rows.append([run["model"], run["texts"], *times, *ratios, difference(run)])
    header = ["fastText's model", "Texts", "fastText, µs", "Ours on one thread, µs", "Ratio"]
    return table([*header, "Ratio on two threads", "Largest difference"], rows)


def request_quality(run):
    if "difference" in run:
        return f"vectors differ by up to {difference(run)}"
    if "agreement" in run:
        return f"the same tokens for {run['agreement']:.0%} of requests"
    return f"perplexity {run['our perplexity']:,.0f} / {run['their perplexity']:,.0f}"


def requests(results):
    rows = []
    for run in results.runs("requests").runs:
        times = map(number, (run["ours"], run["theirs"], run["theirs"] / run["ours"]))
        rows.append([f"`{run['model']}`", shown(run["peer"]), *times, request_quality(run)])
    return table(["Model", "Peer", "Ours, µs", "Peer's, µs", "Ratio", "Quality"], rows)


def vectors(results):
    ours, theirs = results.runs("vectors").by("name").values()
    same = f"{ours['agreement']:.1%}"
    steps = [
        ("Reading the text file", ours["reading"], theirs["reading"], ""),
        ("1,000 queries, one at a time", ours["singly"], theirs["singly"], ""),
        ("1,000 queries in one call", ours["together"], theirs["singly"], same),
    ]
    rows = [[step, number(a), number(b), number(b / a), check] for step, a, b, check in steps]
    return table(["", "Seconds", "gensim's", "Ratio", "Same nearest word"], rows)


def threads(results):
    skipgram, cbow = (
        word_race(results, *WORD_RACES[n]) for n in ("Skip-gram, 2 epochs", "CBOW, 5 epochs")
    )
    races = [
        ("Skip-gram, 2 epochs", skipgram, "fastembed", ANALOGIES),
        ("The same with `deterministic=True`", skipgram, "deterministic", ANALOGIES),
        ("CBOW, 5 epochs", cbow, "fastembed", ANALOGIES),
    ]
    races += [
        (f"LDA, {title}", race, "fastembed", "log_likelihood")
        for title, race in lda_races(results).items()
        if "one-thread" in race
    ]
    rows = []
    for title, race, name, measure in races:
        two, one = race[name], race["one-thread"]
        times = number(two["seconds"]), number(one["seconds"]), ratio(two, one)
        rows.append([title, *times, both(two, one, measure)])
    return table(["", "Two threads, seconds", "One thread", "Ratio", "Quality, two / one"], rows)


def word_headline(job, ours, peer, theirs, score_of=getitem):
    scores = (
        f"{name} {score_of(ours, test):.2f} / {score_of(theirs, test):.2f}"
        for name, test in {"analogies": ANALOGIES, "MEN": "men", "SimLex": "simlex999"}.items()
    )
    return [job, peer, ratio(ours, theirs), ", ".join(scores)]


def same_method(results):
    for title, labels in WORD_RACES.items():
        race = word_race(results, *labels)
        peer = "fasttext" if "fasttext" in race else "gensim"
        yield word_headline(title, race["fastembed"], shown(peer), race[peer])
    ours, theirs = results.runs("program").by("name").values()
    yield word_headline(
        "`Word2Vec(sentences, sg=1)`, with the import changed", ours, "gensim", theirs
    )
    for title, race in lda_races(results).items():
        peer = min("tomotopy", "mallet", key=lambda name, race=race: race[name]["seconds"])
        pair = race["fastembed"], race[peer]
        scores = f"perplexity {both(*pair, 'perplexity', ',.0f')}, NPMI {both(*pair, 'npmi')}"
        yield [f"LDA, {title}", shown(peer), ratio(*pair), scores]
    for size in (100, 16):
        run = results.runs("predicting").where(model=f"word pairs, dim {size}", texts="reviews")
        job = f"Predicting with fastText's model, {size} dimensions, one thread"
        scores = f"probabilities differ by up to {difference(run)}"
        yield [job, "fastText", number(run["fasttext"] / run["one thread"]), scores]
    (run,) = results.runs("requests").where(model="Word2Vec", peer="gensim").runs
    job = "The vector of one text of 20 words"
    yield [job, "gensim", number(run["theirs"] / run["ours"]), request_quality(run)]


def other_methods(results):
    ours = word_race(results, "skipgram", 100, 2)["recommended"]
    for architecture, title in {"skipgram": "skip-gram", "cbow": "CBOW"}.items():
        theirs = word_race(results, architecture, 100, 5)["gensim"]
        job, peer = "`Word2Vec.recommended(epochs=2)`", f"gensim's {title}, 5 epochs"
        yield word_headline(job, ours, peer, theirs, better)
    race = results.runs("training").where(data="imdb").by("name")
    pair = race["TextClassifier"], race["fastText, tuned"]
    scores = f"accuracy {both(*pair, 'accuracy')}"
    yield ["Training a classifier of film reviews", "fastText, tuned", ratio(*pair), scores]


def headline(results):
    columns = ["Peer", "Times as fast", "Quality, ours / the peer's"]
    return "\n\n".join(
        [
            f"Measured on {hardware(results.setup)}. MEN and SimLex score\n"
            "word similarity, and NPMI coherence. Higher is better, except for perplexity.",
            table(["The same method", *columns], same_method(results)),
            table(["A different method", *columns], other_methods(results)),
        ]
    )


BLOCKS = {
    block.__name__.replace("_", " "): block
    for block in (
        headline,
        machine,
        word2vec,
        recommended,
        program,
        documents,
        phrases,
        lda,
        variational_and_lsi,
        coherence,
        training,
        predicting,
        requests,
        vectors,
        threads,
    )
}
