from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free, malloc

from .core cimport (
    FE_NO_MEMORY,
    FE_OK,
    LINE_FLOATS,
    alias_table,
    check,
    documents_of,
    fe_status,
    require,
)
from .cpu cimport kernels_for
from .kernels cimport (
    FE_CONCAT,
    FE_EACH,
    FE_HIERARCHICAL,
    FE_IN_BATCH,
    FE_MEAN,
    FE_NEGATIVE,
    FE_SOFTMAX,
    FE_SPAN,
    FE_SUM,
    FE_WEIGHTED,
    ORDER_RUN,
    fe_epoch,
    fe_kernels,
    fe_tally,
    fe_weights,
    fe_window_source,
    fe_word2vec,
    fe_word_lists,
    fe_word_use,
)

RUN, SPAN = ORDER_RUN, FE_SPAN

COMBINATIONS = {
    "each": FE_EACH,
    "mean": FE_MEAN,
    "sum": FE_SUM,
    "concat": FE_CONCAT,
    "weighted": FE_WEIGHTED,
}
LOSSES = {
    "negative": FE_NEGATIVE,
    "hierarchical": FE_HIERARCHICAL,
    "softmax": FE_SOFTMAX,
    "in_batch": FE_IN_BATCH,
}


cdef class Matrix:
    cdef fe_weights native
    cdef tuple buffers  # keeps alive what `native` points into

    def __cinit__(
        self,
        float[:, ::1] rows not None,
        int32_t n_hot=0,
        float[:, ::1] copies=None,
        int32_t[::1] slots=None,
        const float[::1] rate_factors=None,
    ):
        require(rows.shape[1] % LINE_FLOATS == 0 and rows.shape[0] < 2**31, "padded rows")
        require(0 <= n_hot <= rows.shape[0], "hot rows within the matrix")
        self.buffers = (rows, copies, slots, rate_factors)
        self.native = fe_weights(&rows[0, 0], rows.shape[1], rows.shape[0], n_hot, NULL, NULL, NULL)
        if rate_factors is not None:
            require(rate_factors.shape[0] == rows.shape[0], "a rate factor per row")
            self.native.rate_factors = &rate_factors[0]
        if copies is not None:
            require(slots is not None and slots.shape[0] == rows.shape[0], "a slot per row")
            require(copies.shape[0] > rows.shape[0] and n_hot == 0, "room for a replica")
            require(copies.shape[1] == rows.shape[1], "copies as wide as the rows")
            self.native.copies, self.native.slots = &copies[0, 0], &slots[0]


cdef class WordLists:
    cdef fe_word_lists native
    cdef int64_t count, highest
    cdef tuple buffers

    def __cinit__(self, items, offsets):
        cdef const int32_t[::1] item_view = items
        cdef const int64_t[::1] offset_view = offsets
        self.count, self.highest = len(offsets) - 1, items.max(initial=-1)
        require(offsets[self.count] == len(items) and items.min(initial=0) == 0, "lists of rows")
        self.buffers = (item_view, offset_view)
        longest = (offsets[1:] - offsets[:self.count]).max(initial=0)
        self.native = fe_word_lists(&item_view[0], &offset_view[0], longest)


cdef class Windows:
    cdef fe_window_source native
    cdef tuple buffers

    def __cinit__(
        self,
        *,
        const int32_t[::1] tokens,
        const int64_t[::1] offsets,
        const uint32_t[:, ::1] uses,
        int32_t window,
        bint fixed=False,
        const int64_t[::1] order=None,
        const int64_t[::1] ordered_offsets=None,
    ):
        require(uses.shape[1] == 2, "pairs of keep and row")
        require(window > 0 or (window == 0 and fixed), "a radius")
        self.buffers = (tokens, offsets, uses, order, ordered_offsets)
        self.native.documents = documents_of(tokens, offsets)
        self.native.starts = &offsets[0]
        self.native.uses = <const fe_word_use *>&uses[0, 0]
        self.native.window, self.native.fixed = window, fixed
        if order is not None:
            require(len(ordered_offsets) == len(offsets) == len(order) + 1, "a whole order")
            self.native.documents = documents_of(tokens, ordered_offsets)
            self.native.order = &order[0]


cdef class Word2VecKernel:
    cdef const fe_kernels *kernels
    cdef fe_word2vec model
    cdef tuple parts

    def __cinit__(
        self,
        *,
        str isa,
        Windows windows not None,
        str combination,
        str loss,
        int64_t vector_size,
        Matrix inputs not None,
        Matrix outputs not None,
        Matrix ngrams=None,
        Matrix documents=None,
        Matrix places=None,
        WordLists bags=None,
        WordLists paths=None,
        WordLists tags=None,
        const uint32_t[:, ::1] noise=None,
        int32_t negative=0,
        float log_odds=0,
        double sample_share=0,
        const uint8_t[::1] frozen=None,
        bint frozen_outputs=False,
        int32_t turn=ORDER_RUN,
        float weight_decay=0,
    ):
        cdef fe_word2vec *model = &self.model
        self.kernels = kernels_for(isa)
        self.parts = windows, inputs, outputs, ngrams, documents, places, noise, frozen
        self.parts += bags, paths, tags
        model.source = windows.native
        model.source.keep_lone = documents is not None
        model.combination, model.loss = COMBINATIONS[combination], LOSSES[loss]
        model.vector_size, model.sample_share = vector_size, sample_share
        model.inputs, model.outputs = inputs.native, outputs.native
        model.frozen_outputs, model.turn, model.weight_decay = frozen_outputs, turn, weight_decay

        cdef int64_t stride = model.inputs.stride, n_places = 1
        cdef int64_t n_words = model.inputs.count - (model.combination == FE_CONCAT)
        if model.combination == FE_CONCAT:
            require(model.source.fixed, "fixed windows to concatenate")
            n_places = 2 * model.source.window + (documents is not None)
        require(0 < vector_size <= stride and 0 <= sample_share <= 1, "positive sizes")
        require(turn > 0 and ORDER_RUN % turn == 0 and weight_decay >= 0, "turns within runs")
        if model.combination == FE_WEIGHTED:
            require(model.source.fixed and places is not None, "fixed windows to weigh")
            require(places.native.count == 2 * model.source.window, "a row per place")
            require(places.native.stride == stride, "places as wide as words")
            model.places = places.native
        if model.combination == FE_WEIGHTED or model.loss == FE_IN_BATCH:
            require(model.combination in (FE_MEAN, FE_WEIGHTED), "one vector for a context")
            require(documents is None and sample_share == 0, "contexts of words alone")
        require(model.source.window > 0 or documents is not None, "an input")
        require(
            model.outputs.stride == n_places * stride + LINE_FLOATS * (model.loss == FE_SOFTMAX),
            "outputs as wide as the combined inputs",
        )
        if model.loss == FE_HIERARCHICAL:
            require(paths is not None and paths.count == n_words, "a path per word")
            require(paths.highest // 2 < model.outputs.count, "an output row per branch")
            model.paths = paths.native
        else:
            require(model.outputs.count == n_words, "an output row per word")
        if model.loss == FE_NEGATIVE:
            require(noise is not None and len(noise) == n_words and negative >= 0, "noise")
            model.noise, model.negative, model.log_odds = alias_table(noise), negative, log_odds
        if ngrams is not None:
            require(bags is not None and bags.count == n_words, "n-grams for each word")
            require(bags.highest < ngrams.native.count, "a row per n-gram")
            require(ngrams.native.stride == stride, "n-grams as wide as words")
            model.ngrams, model.bags = ngrams.native, bags.native
        if tags is not None:
            require(tags.count == model.source.documents.count, "tags for each document")
            require(documents is not None, "a matrix for the tags")
            require(tags.highest < documents.native.count, "a row per tag")
            model.tags = tags.native
        elif documents is not None:
            require(documents.native.count == model.source.documents.count, "a row per document")
        if documents is not None:
            require(documents.native.stride == stride, "documents as wide as words")
            model.documents = documents.native
        if frozen is not None:
            require(len(frozen) == model.inputs.count, "a flag per input row")
            model.frozen = &frozen[0]

    def train(self, int64_t begin, int64_t end, uint64_t stream, double rate, double rate_step):
        cdef fe_epoch epoch = fe_epoch(stream, rate, rate_step)
        cdef fe_tally tally
        cdef fe_status status
        cdef int64_t n_tokens = self.model.source.starts[self.model.source.documents.count]
        require(0 <= begin <= end <= n_tokens, "a range within the corpus")
        with nogil:
            status = self.kernels.word2vec(&self.model, &epoch, begin, end, &tally)
        check(status)
        return tally.loss, tally.predictions

    def infer(self, int64_t begin, int64_t end, uint64_t stream, double rate, double rate_change):
        cdef fe_epoch epoch = fe_epoch(stream, rate, rate_change)
        cdef fe_tally tally
        cdef fe_status status
        require(0 <= begin <= end <= self.model.documents.count, "a range of the documents")
        require(self.model.source.order == NULL, "documents in their own order")
        require(self.model.tags.offsets == NULL, "a row of its own for each document")
        with nogil:
            status = self.kernels.infer_documents(&self.model, &epoch, begin, end, &tally)
        check(status)


def combine(str isa, list replicas not None, int64_t begin, int64_t end):
    cdef const fe_kernels *kernels = kernels_for(isa)
    cdef fe_status status
    cdef int n_replicas = len(replicas)
    cdef fe_weights *natives = <fe_weights *>malloc(n_replicas * sizeof(fe_weights))
    check(FE_OK if natives else FE_NO_MEMORY)
    try:
        for i in range(n_replicas):
            natives[i] = (<Matrix?>replicas[i]).native
            require(natives[i].copies and natives[i].rows == natives.rows, "one matrix's replicas")
            require(0 <= begin <= end <= natives[i].count, "a range within the matrix")
        with nogil:
            status = kernels.combine(natives, n_replicas, begin, end)
        check(status)
    finally:
        free(natives)
