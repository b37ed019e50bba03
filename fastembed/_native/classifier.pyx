from libc.stdint cimport int64_t, uint64_t

from .classify cimport FE_NEGATIVES, fe_classifier, fe_classifier_batch, network_of
from .core cimport alias_table, check, documents_of, fe_status, require
from .kernels cimport fe_kernels, kernels_for

import numpy as np

NEGATIVES = FE_NEGATIVES


cdef class Trainer:
    cdef const fe_kernels *kernels
    cdef fe_classifier model
    cdef tuple owners  # keeps the arrays alive

    def __cinit__(
        self,
        str isa,
        weights,
        *,
        int64_t n_rows,
        features,
        labels,
        const float[:, ::1] dense,
        noise,
        bint is_multi_label,
    ):
        self.owners = weights, features, labels, dense, noise
        self.kernels = kernels_for(isa)
        self.model.network = network_of(weights, n_rows + dense.shape[1], True)
        self.model.features = documents_of(features[0], features[1])
        self.model.labels = documents_of(labels[0], labels[1])
        self.model.dense = &dense[0, 0]
        self.model.n_dense, self.model.first_dense_row = dense.shape[1], n_rows
        self.model.is_multi_label = is_multi_label
        require(
            self.model.features.count == self.model.labels.count == dense.shape[0],
            "the same documents",
        )
        if weights.outputs is None:
            return
        cdef const float[::1] log_draws = noise.log_draws, rates = noise.rates
        self.model.noise = alias_table(noise.columns)
        self.model.log_draws, self.model.output_rates = &log_draws[0], &rates[0]
        require(
            self.model.noise.size == log_draws.shape[0] == rates.shape[0] == weights.n_labels,
            "noise for each label",
        )

    def train(self, const int64_t[::1] documents, float first, float last, uint64_t stream):
        return self.run(
            fe_classifier_batch(&documents[0], documents.shape[0], first, last, stream, NULL)
        )

    def hidden(self, const int64_t[::1] documents):
        hidden = np.empty((documents.shape[0], self.model.network.width), np.float32)
        cdef float[:, ::1] view = hidden
        self.run(fe_classifier_batch(&documents[0], documents.shape[0], 0, 0, 0, &view[0, 0]))
        return hidden

    cdef run(self, fe_classifier_batch batch):
        cdef double loss = 0
        cdef fe_status status
        with nogil:
            status = self.kernels.classifier(&self.model, batch, &loss)
        check(status)
        return loss
