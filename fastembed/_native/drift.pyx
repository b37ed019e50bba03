from libc.stdint cimport int32_t, int64_t, uint16_t, uint64_t

from .core cimport check, padded, require
from .cpu cimport kernels_for
from .kernels cimport fe_drift, fe_kernels


def sample_words(
    str isa,
    const int32_t[::1] words,
    uint64_t stream,
    *,
    const int64_t[::1] offsets,
    const int32_t[::1] documents,
    uint16_t[::1] topics,
    const int32_t[::1] slices,
    int32_t first_document,
    int32_t last_document,
    int32_t n_topics,
    const int32_t[:, ::1] counts,
    int32_t[:, ::1] next_counts,
    const float[:, ::1] scales,
    const float[::1] alpha,
    const float[:, ::1] decay,
    float backoff,
    float eta,
):
    cdef const fe_kernels *kernels = kernels_for(isa)
    cdef int64_t stride = alpha.shape[0]
    cdef double total = 0
    cdef fe_drift model = fe_drift(
        &offsets[0],
        &documents[0],
        &topics[0],
        &slices[0],
        first_document,
        last_document,
        n_topics,
        scales.shape[0],
        &counts[0, 0],
        &next_counts[0, 0],
        &scales[0, 0],
        &alpha[0],
        &decay[0, 0],
        backoff,
        eta,
    )
    require(offsets[offsets.shape[0] - 1] == documents.shape[0] == topics.shape[0], "whole tokens")
    require(slices.shape[0] == counts.shape[0] == next_counts.shape[0], "a row per document")
    require(scales.shape[0] == decay.shape[0] == decay.shape[1], "a row per slice")
    require(stride == counts.shape[1] == next_counts.shape[1] == scales.shape[1], "equal rows")
    require(stride == padded(n_topics), "padded rows")
    with nogil:
        status = kernels.drift(&model, &words[0], words.shape[0], stream, &total)
    check(status)
    return total
