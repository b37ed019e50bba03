# The C declarations of the text classifier.

from libc.stdint cimport int32_t, int64_t, uint32_t
from libc.string cimport memset

from .core cimport (
    LINE_FLOATS,
    fe_documents,
    fe_lexicon,
    fe_ngram_rule,
    fe_span,
    fe_splitter,
    fe_status,
    padded,
    require,
)


cdef extern from "classify/features.h" nogil:
    enum:
        FE_MAX_WORD_NGRAM
        FE_MAX_SUBWORD

    ctypedef struct fe_key_slot:
        pass

    ctypedef struct fe_key_table:
        fe_key_slot *slots
        int bits

    ctypedef struct fe_word_features:
        const int32_t *rows
        const uint32_t *hashes
        fe_documents subwords
        int32_t word_ngrams
        uint32_t n_buckets

    int bits_for(int64_t)
    void fe_hash_words(const unsigned char *, const int64_t *, int64_t, uint32_t *)
    int64_t fe_most_features(const fe_word_features *, fe_documents)
    fe_status fe_list_features(const fe_word_features *, fe_documents, int32_t *, int64_t *)
    void fe_fill_key_table(fe_key_table, const int32_t *, int64_t, int32_t)
    int64_t fe_number_features(fe_key_table, int32_t *, int64_t, int64_t, int32_t *, int64_t *)
    void fe_keep_features(int32_t *, int64_t *, int64_t, const int32_t *)


cdef extern from "simd/dispatch.h" nogil:
    ctypedef struct fe_network:
        float *rows
        int64_t width
        int64_t stride
        float *outputs
        float *biases
        int64_t n_labels
        const int64_t *offsets
        const int32_t *labels
        float *values
        const float *masses

    ctypedef struct fe_classifier:
        fe_network network
        fe_documents features
        fe_documents labels
        const float *dense
        int64_t n_dense
        int64_t first_dense_row

    ctypedef struct fe_classifier_batch:
        const int64_t *documents
        int64_t count
        float first_rate
        float last_rate

    ctypedef enum fe_link:
        FE_SOFTMAX_LINK
        FE_SIGMOID_LINK
        FE_STEPPED_LINK
        FE_TREE_LINK

    ctypedef struct fe_predictor:
        fe_network network
        fe_lexicon words
        const uint32_t *hashes
        int64_t n_words
        int64_t n_rows
        int32_t word_ngrams
        fe_ngram_rule subwords
        fe_key_table ngrams
        bint is_fasttext
        const int32_t *word_sizes
        int32_t end_word
        fe_link link
        float slope
        const int32_t *children

    ctypedef struct fe_texts:
        fe_span text
        fe_splitter splitter
        fe_documents documents
        const int64_t *bounds

    ctypedef struct fe_guess:
        float probability
        int32_t label

    ctypedef struct fe_answers:
        float *matrix
        bint as_probabilities
        fe_guess *guesses
        int64_t *ends
        int64_t k
        float threshold
        int64_t n_known


cdef inline fe_key_table key_table(const int64_t[::1] slots) except *:
    cdef int bits = bits_for(slots.shape[0] // 2 - 1)
    require(slots.shape[0] == <int64_t>1 << bits, "a power of two of slots")
    return fe_key_table(<fe_key_slot *>&slots[0], bits)


cdef inline fe_network network_of(weights, int64_t n_rows, bint has_masses) except *:
    """From `Weights` or `SparseWeights`, which the caller keeps alive."""
    cdef const float[::1] biases = weights.biases
    cdef fe_network network
    memset(&network, 0, sizeof(network))
    network.width, network.n_labels = weights.width, weights.n_labels
    network.stride, network.biases = (network.width + has_masses + 3) // 4 * 4, <float *>&biases[0]
    require(0 < network.n_labels and biases.shape[0] == padded(network.n_labels), "biases")
    if weights.is_sparse:
        require(has_masses, "masses")
        add_sparse_rows(&network, weights, n_rows)
    else:
        add_rows(&network, weights, n_rows)
    require(network.outputs != NULL or network.width == network.n_labels, "a score for each label")
    return network


cdef inline int add_rows(fe_network *network, weights, int64_t n_rows) except -1:
    cdef const float[:, ::1] rows = weights.rows
    cdef const float[:, ::1] outputs = weights.outputs
    require(network.width > 0 and rows.shape[1] == network.stride, "padded rows")
    require((rows.shape[0] - n_rows) * network.stride >= LINE_FLOATS, "a line after the last row")
    network.rows = <float *>&rows[0, 0]
    if outputs is not None:
        require(outputs.shape[0] == network.n_labels, "an output for each label")
        require(outputs.shape[1] == padded(network.width), "padded outputs")
        network.outputs = <float *>&outputs[0, 0]
    return 0


cdef inline int add_sparse_rows(fe_network *network, weights, int64_t n_rows) except -1:
    cdef const int64_t[::1] offsets = weights.offsets
    cdef const int32_t[::1] labels = weights.labels
    cdef const float[::1] values = weights.values, masses = weights.masses
    require(offsets.shape[0] - 1 == masses.shape[0] == n_rows, "a row for each feature")
    require(offsets[n_rows] == labels.shape[0] == values.shape[0], "offsets that span the entries")
    network.offsets, network.labels = &offsets[0], &labels[0]
    network.values, network.masses = <float *>&values[0], &masses[0]
    return 0
