"""Finds phrases such as new_york, trains skip-gram vectors on the joined text, and scores them.

python examples/gensim/word2vec_with_phrases.py TEXT PAIRS

TEXT has a document on each line. PAIRS has two words and their similarity, separated by tabs.
"""

import sys

from fastembed.compat.gensim.models import Word2Vec
from fastembed.compat.gensim.models.phrases import ENGLISH_CONNECTOR_WORDS, Phrases
from fastembed.compat.gensim.test.utils import temporary_file
from fastembed.compat.gensim.utils import open, simple_preprocess


def main(text, pairs):
    with open(text, encoding="utf-8") as lines:
        sentences = [simple_preprocess(line) for line in lines]

    phrases = Phrases(
        sentences, min_count=20, threshold=30, connector_words=ENGLISH_CONNECTOR_WORDS
    )
    bigrams = phrases.freeze()
    sentences = [bigrams[sentence] for sentence in sentences]

    model = Word2Vec(sentences, sg=1, vector_size=100, window=5, min_count=5, workers=2)
    with temporary_file("word2vec.model") as path:
        model.save(path)
        vectors = Word2Vec.load(path).wv

    for phrase in [key for key in vectors.index_to_key if "_" in key][:3]:
        print(phrase, "is like", [word for word, _ in vectors.most_similar(phrase, topn=5)])
    _, spearman, _ = vectors.evaluate_word_pairs(pairs)
    return {"phrases": len(bigrams.phrasegrams), "words": len(vectors), "similarity": spearman[0]}


if __name__ == "__main__":
    for name, figure in main(*sys.argv[1:]).items():
        print(f"{name}: {figure:g}")
