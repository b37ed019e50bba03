from libc.stdint cimport int32_t, int64_t, uint32_t

from .classify cimport (
    FE_MAX_WORD_NGRAM,
    bits_for,
    fe_fill_key_table,
    fe_hash_words,
    fe_keep_features,
    fe_key_table,
    fe_list_features,
    fe_most_features,
    fe_number_features,
    fe_word_features,
    key_table,
)
from .core cimport check, documents_of, fe_documents, fe_status, require

import numpy as np

MAX_WORD_NGRAM = FE_MAX_WORD_NGRAM


def hash_words(bytes spellings not None, const int64_t[::1] bounds):
    cdef int64_t n_words = bounds.shape[0] - 1
    require(n_words >= 0 and bounds[n_words] == len(spellings), "bounds that span the words")
    hashes = np.empty(n_words, np.uint32)
    cdef uint32_t[::1] view = hashes
    fe_hash_words(spellings, &bounds[0], n_words, &view[0])
    return hashes


def list_features(
    const int32_t[::1] tokens,
    const int64_t[::1] offsets,
    *,
    const int32_t[::1] rows,
    const uint32_t[::1] hashes,
    subwords,
    int32_t word_ngrams,
    uint32_t n_buckets,
):
    cdef fe_documents documents = fe_documents(&tokens[0], &offsets[0], offsets.shape[0] - 1)
    cdef fe_word_features words = fe_word_features(
        &rows[0], &hashes[0], documents_of(subwords[0], subwords[1]), word_ngrams, n_buckets
    )
    require(documents.count > 0 and offsets[documents.count] <= tokens.shape[0], "documents")
    require(rows.shape[0] == hashes.shape[0] == words.subwords.count, "the same words")
    require(0 < word_ngrams <= FE_MAX_WORD_NGRAM and n_buckets > 0, "a rule for n-grams")
    features = np.empty(fe_most_features(&words, documents), np.int32)
    ends = np.empty(documents.count, np.int64)
    cdef int32_t[::1] feature_view = features
    cdef int64_t[::1] end_view = ends
    cdef fe_status status
    with nogil:
        status = fe_list_features(&words, documents, &feature_view[0], &end_view[0])
    check(status)
    return features[:end_view[documents.count - 1]], ends


def empty_table(int64_t room):
    return np.zeros(<int64_t>1 << bits_for(room), np.int64)


def fill_table(int64_t[::1] slots, const int32_t[::1] keys, int32_t first_row):
    cdef fe_key_table table = key_table(slots)
    with nogil:
        fe_fill_key_table(table, &keys[0], keys.shape[0], first_row)


def number_features(
    int64_t[::1] slots,
    int32_t[::1] features,
    int64_t n_rows,
    int32_t[::1] keys,
    int64_t[::1] counts,
):
    cdef fe_key_table table = key_table(slots)
    cdef int64_t count = features.shape[0]
    require(n_rows + count < keys.shape[0] == counts.shape[0] <= 2**31, "room for new rows")
    with nogil:
        n_rows = fe_number_features(table, &features[0], count, n_rows, &keys[0], &counts[0])
    return n_rows


def keep_features(int32_t[::1] features, int64_t[::1] ends, const int32_t[::1] new_rows):
    cdef int64_t count = ends.shape[0]
    require(count > 0 and ends[count - 1] == features.shape[0], "ends that span the features")
    with nogil:
        fe_keep_features(&features[0], &ends[0], count, &new_rows[0])
