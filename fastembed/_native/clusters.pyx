from libc.stdint cimport int32_t, int64_t, uint16_t, uint64_t

from .core cimport check, padded, require
from .cpu cimport kernels_for
from .kernels cimport fe_clusters, fe_kernels


def sample_documents(
    str isa,
    int64_t first,
    int64_t last,
    uint64_t stream,
    *,
    const int64_t[::1] offsets,
    const int32_t[::1] words,
    const int32_t[::1] amounts,
    uint16_t[::1] topics,
    int32_t n_topics,
    int32_t[:, ::1] counts,
    int32_t[::1] totals,
    int32_t[::1] members,
    const float[::1] alpha,
    float eta,
    float power,
):
    cdef const fe_kernels *kernels = kernels_for(isa)
    cdef int64_t stride = alpha.shape[0]
    cdef fe_clusters model = fe_clusters(
        &offsets[0],
        &words[0],
        &amounts[0],
        &topics[0],
        n_topics,
        &counts[0, 0],
        &totals[0],
        &members[0],
        &alpha[0],
        eta,
        eta * counts.shape[0],
        power,
    )
    require(0 <= first <= last <= topics.shape[0] == offsets.shape[0] - 1, "a topic per document")
    require(offsets[topics.shape[0]] == words.shape[0] == amounts.shape[0], "compressed rows")
    require(stride == counts.shape[1] == totals.shape[0] == members.shape[0], "equal rows")
    require(stride == padded(n_topics), "padded rows")
    with nogil:
        status = kernels.clusters(&model, first, last, stream)
    check(status)
