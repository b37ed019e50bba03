"""Trains FastText from a file, and sees whether misspelt words land beside the right ones.

python examples/gensim/fasttext_misspellings.py TEXT PAIRS

TEXT has a document on each line. PAIRS has two words and their similarity, separated by tabs.
"""

import sys

from fastembed.compat.gensim.models import FastText
from fastembed.compat.gensim.models.word2vec import LineSentence


def misspelt(word):
    middle = len(word) // 2
    return word[:middle] + word[middle + 1 :]


def main(text, pairs):
    sentences = LineSentence(text)
    model = FastText(vector_size=100, window=5, min_count=5, bucket=100_000, workers=2)
    model.build_vocab(corpus_iterable=sentences)
    model.train(corpus_iterable=sentences, total_examples=model.corpus_count, epochs=model.epochs)

    known = model.wv.key_to_index
    words = [word for word in known if len(word) > 7 and misspelt(word) not in known][:300]
    guesses = {word: dict(model.wv.most_similar(misspelt(word), topn=10)) for word in words}
    for word in words[:3]:
        print(misspelt(word), "is like", list(guesses[word])[:5])

    _, spearman, _ = model.wv.evaluate_word_pairs(pairs)
    found = sum(word in guesses[word] for word in words) / len(words)
    return {"words": len(known), "similarity": spearman[0], "misspellings found": found}


if __name__ == "__main__":
    for name, figure in main(*sys.argv[1:]).items():
        print(f"{name}: {figure:g}")
