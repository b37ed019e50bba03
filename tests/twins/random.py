"""csrc/random.h and the draw of csrc/corpus/alias.h."""

MASK = 2**64 - 1


def mix_bits(x):
    x = ((x ^ x >> 30) * 0xBF58476D1CE4E5B9) & MASK
    x = ((x ^ x >> 27) * 0x94D049BB133111EB) & MASK
    return x ^ x >> 31


def random_bits(stream, index):
    return mix_bits((stream + (index + 1) * 0x9E3779B97F4A7C15) & MASK)


def alias_draw(columns, bits):
    index, fraction = divmod(bits * len(columns), 2**64)
    threshold, alias = columns[index].tolist()
    return index if fraction >> 32 < threshold else alias
