from libc.stdint cimport int32_t, int64_t

from .core cimport FE_OK, LINE_FLOATS, check, fe_status, require
from .cpu cimport kernels_for
from .kernels cimport fe_bag, fe_kernels, fe_topics


cdef extern from "kernels/fold_in.h":
    enum:
        FE_ENTRY_COST
        FE_BACKGROUND_COST

ENTRY_COST = FE_ENTRY_COST
BACKGROUND_COST = FE_BACKGROUND_COST


cdef class Rows:
    cdef const int64_t[::1] offsets
    cdef const int32_t[::1] columns
    cdef const float[::1] values
    cdef int64_t count

    def __cinit__(self, offsets, columns, values):
        self.offsets, self.columns, self.values = offsets, columns, values
        self.count = len(offsets) - 1
        require(self.offsets[self.count] == len(columns) == len(values), "compressed rows")

    cdef fe_bag bag(self, int64_t row) noexcept nogil:
        cdef int64_t start = self.offsets[row]
        return fe_bag(&self.columns[start], &self.values[start], self.offsets[row + 1] - start)


def fold_in(
    str isa,
    Rows words not None,
    const float[:, ::1] alpha,
    const float[::1] scales,
    float eta,
    Rows observed not None,
    Rows scored,
    float[:, ::1] shares,
):
    cdef const fe_kernels *kernels = kernels_for(isa)
    cdef fe_topics model = fe_topics(
        shares.shape[1],
        &alpha[0, 0],
        &scales[0],
        eta,
        &words.offsets[0],
        &words.columns[0],
        &words.values[0],
    )
    cdef fe_status status = FE_OK
    cdef double total = 0, own = 0
    cdef fe_bag to_score = fe_bag(NULL, NULL, 0)
    cdef int64_t i
    require(shares.shape[1] <= alpha.shape[1] == scales.shape[0], "a prior and a scale per topic")
    require(alpha.shape[1] % LINE_FLOATS == 0, "a padded alpha")
    require(alpha.shape[0] in (1, shares.shape[0]), "one alpha, or one per document")
    require(observed.count == shares.shape[0], "words for each document")
    require(scored is None or scored.count == observed.count, "two parts of each document")
    with nogil:
        for i in range(shares.shape[0]):
            model.alpha = &alpha[i % alpha.shape[0], 0]
            if scored is not None:
                to_score = scored.bag(i)
            status = kernels.fold_in(&model, observed.bag(i), to_score, &shares[i, 0], &own)
            if status != FE_OK:
                break
            total += own
    check(status)
    return total
