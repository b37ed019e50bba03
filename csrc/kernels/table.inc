/* Every kernel, for the instruction set whose file includes this one. */
#include "neighbours.inc"
#include "word2vec.inc"

const fe_kernels KERNEL_TABLE = {
    .word2vec = train_word2vec,
    .neighbours = keep_neighbours,
};
