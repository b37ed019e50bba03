from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from .core cimport LINE_FLOATS, alias_table, check, documents_of, fe_status, require
from .kernels cimport (
    FE_CBOW,
    FE_SKIPGRAM,
    fe_epoch,
    fe_kernels,
    fe_tally,
    fe_word2vec,
    fe_word_use,
    kernels_for,
)


cdef class Word2VecKernel:
    cdef const fe_kernels *kernels
    cdef fe_word2vec model
    cdef int64_t n_tokens
    cdef tuple buffers  # keeps alive what the model points into

    def __cinit__(
        self,
        *,
        str isa,
        str architecture,
        const int32_t[::1] tokens,
        const int64_t[::1] offsets,
        const uint32_t[:, ::1] uses,
        const uint32_t[:, ::1] noise,
        int32_t window,
        int32_t negative,
        float[:, ::1] inputs,
        float[:, ::1] outputs,
        int64_t vector_size,
        int32_t n_hot=0,
    ):
        cdef int64_t stride = inputs.shape[1]
        require(inputs.shape[0] == outputs.shape[0] == noise.shape[0], "a row per word")
        require(stride == outputs.shape[1] and stride % LINE_FLOATS == 0, "padded rows")
        require(0 < vector_size <= stride and window > 0 and negative >= 0, "positive sizes")
        require(0 <= n_hot <= inputs.shape[0], "hot rows within the matrices")
        require(uses.shape[1] == 2, "pairs of keep and row")
        self.kernels = kernels_for(isa)
        self.buffers = (tokens, offsets, uses, noise, inputs, outputs)
        self.n_tokens = tokens.shape[0]
        self.model.architecture = {"skipgram": FE_SKIPGRAM, "cbow": FE_CBOW}[architecture]
        self.model.source.documents = documents_of(tokens, offsets)
        self.model.source.uses = <const fe_word_use *>&uses[0, 0]
        self.model.source.window = window
        self.model.noise = alias_table(noise)
        self.model.negative = negative
        self.model.inputs = &inputs[0, 0]
        self.model.outputs = &outputs[0, 0]
        self.model.n_hot = n_hot
        self.model.vector_size = vector_size
        self.model.stride = stride

    def train(self, int64_t begin, int64_t end, uint64_t stream, double rate, double rate_step):
        cdef fe_epoch epoch = fe_epoch(stream, rate, rate_step)
        cdef fe_tally tally = fe_tally(0, 0)
        cdef fe_status status
        require(0 <= begin <= end <= self.n_tokens, "a range within the corpus")
        with nogil:
            status = self.kernels.word2vec(&self.model, &epoch, begin, end, &tally)
        check(status)
        return tally.loss, tally.predictions
