from libc.stdint cimport int64_t

from .classify cimport fe_classifier, fe_classifier_batch, network_of
from .core cimport check, documents_of, fe_status, require
from .cpu cimport kernels_for
from .kernels cimport fe_kernels

import numpy as np


cdef class Trainer:
    cdef const fe_kernels *kernels
    cdef fe_classifier model
    cdef tuple owners  # keeps the arrays alive

    def __cinit__(
        self, str isa, weights, *, int64_t n_rows, features, labels, const float[:, ::1] dense
    ):
        cdef fe_classifier *model = &self.model
        self.owners = weights, features, labels, dense
        self.kernels = kernels_for(isa)
        model.network = network_of(weights, n_rows + dense.shape[1], True)
        model.features = documents_of(features[0], features[1])
        model.labels = documents_of(labels[0], labels[1])
        model.dense, model.n_dense, model.first_dense_row = &dense[0, 0], dense.shape[1], n_rows
        require(model.features.count == model.labels.count == dense.shape[0], "the same documents")
        require(model.network.outputs == NULL, "no outputs")
        require(model.network.rows != NULL or model.n_dense == 0, "rows for dense features")

    def train(self, const int64_t[::1] documents, float first_rate, float last_rate):
        cdef fe_classifier_batch batch = fe_classifier_batch(
            &documents[0], documents.shape[0], first_rate, last_rate
        )
        cdef double loss = 0
        cdef fe_status status
        with nogil:
            status = self.kernels.classifier(&self.model, batch, &loss)
        check(status)
        return loss

    def scores(self, const int64_t[::1] documents):
        cdef fe_classifier_batch batch = fe_classifier_batch(
            &documents[0], documents.shape[0], 0, 0
        )
        scores = np.empty((batch.count, self.model.network.n_labels), np.float32)
        cdef float[:, ::1] view = scores
        cdef fe_status status
        with nogil:
            status = self.kernels.score_documents(&self.model, batch, &view[0, 0])
        check(status)
        return scores
