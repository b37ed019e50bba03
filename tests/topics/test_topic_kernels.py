"""The topic models' smaller kernels, through their bindings."""

import numpy as np

from fastembed._native.em import LEAST_WEIGHT, EmKernel
from fastembed._native.gibbs import TopicCounts
from fastembed.basics.arrays import LINE_FLOATS, padded_vector


def test_plsi_leaves_a_document_the_least_weight_of_a_topic_that_it_lacks(isa):
    counts, weights = np.zeros((2, 2, LINE_FLOATS), np.float32)
    kernel = EmKernel(
        isa=isa,
        offsets=np.int64([0, 1, 1]),  # one word, and none
        others=np.int32([0]),
        amounts=np.float32([5]),
        n_topics=2,
        counts=counts,
        weights=weights,
        other_weights=padded_vector(np.array([1, LEAST_WEIGHT]))[None],
        prior=None,
    )
    kernel.fit_documents(0, 2, False, np.zeros(2))
    assert weights[:, :2].tolist() == [[1, LEAST_WEIGHT], [LEAST_WEIGHT] * 2]


def test_lists_of_counts_take_amounts_of_either_sign():
    counts, topics = np.zeros(2 * LINE_FLOATS, np.int32), np.full(2 * LINE_FLOATS, 5, np.int32)
    starts, lengths = np.arange(3) * LINE_FLOATS, np.zeros(2, np.int32)
    lists = TopicCounts(5, counts, topics, starts, lengths)

    lists.add_runs(np.uint16([0, 4, 2, 4]), np.int64([0, 1, 4]), 0)
    lists.add_runs(np.uint16([4, 3, 2]), np.int64([0, 3]), 1, np.int32([-2, 7, 30]))

    assert lengths.tolist() == [1, 2]
    entries = list(zip(topics.tolist(), counts.tolist(), strict=True))
    assert entries[:LINE_FLOATS] == [(0, 1)] + [(5, 0)] * (LINE_FLOATS - 1)
    assert sorted(entries[LINE_FLOATS:]) == [(2, 31), (3, 7)] + [(5, 0)] * (LINE_FLOATS - 2)
