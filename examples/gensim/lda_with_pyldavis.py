"""Fits LDA, prints its topics and their coherence, and writes pyLDAvis's page.

python examples/gensim/lda_with_pyldavis.py TABLE PAGE.html

TABLE is tab-separated, with the columns `text` and `label`. There is a topic for each label.
"""

import sys

import pandas as pd
import pyLDAvis
import pyLDAvis.gensim_models

from fastembed.compat.gensim import corpora
from fastembed.compat.gensim.models import CoherenceModel, LdaModel
from fastembed.compat.gensim.utils import simple_preprocess


def main(table, page):
    rows = pd.read_csv(table, sep="\t", quoting=3, keep_default_na=False)
    rows = rows.sample(frac=1, random_state=0)
    texts = [simple_preprocess(text, deacc=True) for text in rows["text"]]
    dictionary = corpora.Dictionary(texts)
    dictionary.filter_extremes(no_below=5, no_above=0.5)
    corpus = [dictionary.doc2bow(text) for text in texts]

    lda = LdaModel(
        corpus=corpus,
        id2word=dictionary,
        num_topics=rows["label"].nunique(),
        passes=5,
        alpha="auto",
        random_state=100,
    )
    for topic, words in lda.print_topics(num_topics=5, num_words=6):
        print(topic, words)
    pyLDAvis.save_html(pyLDAvis.gensim_models.prepare(lda, corpus, dictionary, n_jobs=1), page)

    rows["topic"] = [max(topics, key=lambda pair: pair[1])[0] for topics in lda[corpus]]
    coherence = CoherenceModel(lda, texts=texts, dictionary=dictionary, processes=1)
    return {
        "words": len(dictionary),
        "bound for each word": lda.log_perplexity(corpus),
        "coherence": coherence.get_coherence(),
        "purity": pd.crosstab(rows["topic"], rows["label"]).max(axis=1).sum() / len(rows),
    }


if __name__ == "__main__":
    for name, figure in main(*sys.argv[1:]).items():
        print(f"{name}: {figure:g}")
