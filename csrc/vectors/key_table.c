#include "key_table.h"

#include "../random.h"

/* Keys are hashed this many at a time, so that their cache misses overlap. */
enum { BATCH = 32 };

static inline uint64_t load(const uint8_t *bytes, size_t size) {
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return word;
}

/* The last load overlaps those before it, so that none needs a loop over single bytes. */
static inline uint64_t hash_of(const uint8_t *key, int64_t length) {
    uint64_t hash = (uint64_t)length * 0x9e3779b97f4a7c15u;
    if (length >= 8) {
        for (int64_t done = 0; done < length - 8; done += 8)
            hash = mix_bits(hash ^ load(key + done, 8));
        return mix_bits(hash ^ load(key + length - 8, 8));
    }
    if (length >= 4)
        return mix_bits(hash ^ load(key, 4) ^ load(key + length - 4, 4) << 32);
    return length ? mix_bits(hash ^ key[0] ^ key[length / 2] << 8 ^ key[length - 1] << 16) : 0;
}

static inline const uint8_t *key_at(const fe_key_table *table, int64_t position) {
    return table->stops ? table->text + table->starts[position]
                        : (const uint8_t *)&table->starts[position];
}

static inline int64_t length_at(const fe_key_table *table, int64_t position) {
    return table->stops ? table->stops[position] - table->starts[position] : 8;
}

static inline uint32_t position_bits(const fe_key_table *table) {
    return (uint32_t)(table->n_slots - 1);
}

static inline uint32_t tag_of(const fe_key_table *table, uint64_t hash) {
    return (uint32_t)(hash >> 32) & ~position_bits(table);
}

static inline uint32_t *slot_for(const fe_key_table *table, uint64_t probe) {
    return &table->slots[probe & position_bits(table)];
}

void fe_key_table_add(fe_key_table table, int64_t first, int64_t stop) {
    for (; first < stop; first += BATCH) {
        const int64_t count = min_i64(BATCH, stop - first);
        uint64_t hashes[BATCH];
        for (int64_t i = 0; i < count; i++) {
            hashes[i] = hash_of(key_at(&table, first + i), length_at(&table, first + i));
            __builtin_prefetch(slot_for(&table, hashes[i]), FOR_WRITING);
        }
        for (int64_t i = 0; i < count; i++) {
            uint64_t probe = hashes[i];
            while (*slot_for(&table, probe))
                probe++;
            *slot_for(&table, probe) = tag_of(&table, hashes[i]) | (uint32_t)(first + i + 1);
        }
    }
}

int64_t fe_key_table_find(const fe_key_table *table, const uint8_t *key, int64_t length) {
    const uint64_t hash = hash_of(key, length);
    for (uint64_t probe = hash, slot; (slot = *slot_for(table, probe)); probe++) {
        const int64_t position = (int64_t)(slot & position_bits(table)) - 1;
        if ((slot & ~position_bits(table)) == tag_of(table, hash) &&
            length_at(table, position) == length &&
            !memcmp(key_at(table, position), key, (size_t)length))
            return position;
    }
    return -1;
}
