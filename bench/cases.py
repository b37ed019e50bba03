"""What `python -m bench` measures, with the README's figures first."""

from functools import cached_property
from pathlib import Path

import fastembed as fe

from . import (
    classifier,
    coherence,
    documents,
    lda,
    phrases,
    requests,
    variational,
    vectors,
    word2vec,
)
from .harness import plain_copy

THREADS = 2
WIKI, NEWS = "wiki17.txt.xz", "news.tsv.xz"
LABELLED = {"trec": "trec.tsv", "news": NEWS, "imdb": "imdb.tsv.xz"}
ANALOGIES = ["words/questions-words.txt"]
SIMILARITY = ["words/wordsim353.tsv", "words/men.tsv", "words/simlex999.tsv"]
FILES = [WIKI, *LABELLED.values(), *ANALOGIES, *SIMILARITY]
FIRST_LINES = 2000  # for the cases in which gensim is slowest


class Races:
    """Gives each race its data. `folder` holds the copies that they share."""

    def __init__(self, data, folder):
        self.data, self.folder = Path(data), folder
        self.tests = word2vec.Tests(
            *([self.data / name for name in names] for names in (ANALOGIES, SIMILARITY))
        )
        tables = {task: str(self.data / name) for task, name in LABELLED.items()}
        self.classifier = classifier.Race(tables, folder, rounds=3)

    @cached_property
    def wiki(self):
        return plain_copy(self.data / WIKI, self.folder)

    @cached_property
    def wiki_start(self):
        return plain_copy(self.data / WIKI, self.folder, lines=FIRST_LINES)

    @cached_property
    def news(self):
        return fe.Corpus(self.data / NEWS, column="text", progress=False)

    @cached_property
    def news_lines(self):
        return lda.write_corpus(self.news, self.folder)

    def words(self, seeds, **options):
        return word2vec.race(self.wiki, self.tests, seeds, **options, threads=THREADS)

    def program(self):
        seeds = {"fastembed-program": 3, "gensim-program": 1}
        return word2vec.race(self.wiki_start, self.tests, seeds)

    def topics(self, seeds, n_topics, sweeps=100):
        return lda.race(*self.news_lines, seeds, n_topics, sweeps, THREADS)

    def variational(self, rounds, passes):
        return variational.race_lda(
            variational.shuffled_counts(self.news), rounds, 50, passes, THREADS
        )

    def documents(self, architecture):
        models = architecture, f"gensim-{architecture}"
        return documents.race(self.data / NEWS, models, min_count=5, epochs=10, threads=THREADS)


# The number of runs of each contender. Those that take minutes run once.
GENSIM = {"fastembed": 3, "gensim": 1}
SAMPLERS = {"mallet": 1, "fastembed": 3, "tomotopy": 3}
SAMPLERS_ONCE = dict.fromkeys(SAMPLERS, 1)
ONE_THREAD = {"one-thread": 1}
FASTTEXT_MODELS = "word pairs, dim 100", "word pairs, dim 16", "characters 3-6, dim 16"

# The tables find a case's runs by the part of its name before the colon.
CASES = {
    "words: skip-gram": lambda races: races.words(GENSIM),
    "words: 2 epochs": lambda races: races.words(
        GENSIM | {"recommended": 3, "fasttext": 1, "deterministic": 1} | ONE_THREAD, epochs=2
    ),
    "words: CBOW": lambda races: races.words(GENSIM | ONE_THREAD, architecture="cbow"),
    "words: 300 dimensions": lambda races: races.words(GENSIM, vector_size=300, epochs=2),
    "program": lambda races: races.program(),
    "lda: 20 topics": lambda races: races.topics(SAMPLERS, 20),
    "lda: 100 topics": lambda races: races.topics(SAMPLERS | ONE_THREAD, 100),
    "lda: 1,000 topics": lambda races: races.topics(SAMPLERS | {"tomotopy": 1} | ONE_THREAD, 1000),
    "training": lambda races: races.classifier.training(),
    "predicting": lambda races: races.classifier.batch(FASTTEXT_MODELS),
    "requests": lambda races: requests.race(races.news),
    "words: 1 epoch": lambda races: races.words(
        {"fastembed": 1, "recommended": 1, "gensim": 1}, epochs=1
    ),
    "words: recommended": lambda races: races.words({"recommended": 1}),
    "lda: 10 sweeps": lambda races: races.topics(SAMPLERS_ONCE, 100, sweeps=10),
    "lda: 30 sweeps": lambda races: races.topics(SAMPLERS_ONCE, 100, sweeps=30),
    "vectors": lambda races: vectors.race(fe.Corpus(races.wiki, progress=False)),
    "phrases": lambda races: phrases.race(races.wiki_start, THREADS),
    "documents: DBOW": lambda races: races.documents("dbow"),
    "coherence": lambda races: coherence.race(races.news, ["c_v", "u_mass"], THREADS),
    "lsi": lambda races: variational.race_lsi(variational.shuffled_counts(races.news), 50, THREADS),
    "variational": lambda races: races.variational({"fastembed": 3, "sklearn-batch": 1}, passes=10),
    "documents: DM": lambda races: races.documents("dm"),
}
