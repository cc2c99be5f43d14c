// Uniform numbers, directions and permutations, all made from the Philox 4x32 generator of the Random123 library.
#include "scene/random.h"

#include "base/clones.h"

#include <Random123/philox.h>
#include <math.h>
#include <stdbool.h>

enum { ROUNDS = 7 }; // the fewest with which Philox passes the BigCrush statistical tests

static inline __attribute__((always_inline)) philox4x32_ctr_t draw_bits(bp_stream stream, bp_purpose purpose,
                                                                        uint64_t index, uint32_t attempt)
{
    philox4x32_ctr_t counter = {{(uint32_t)index, (uint32_t)(index >> 32), attempt, stream.group << 8 | purpose}};
    philox4x32_key_t key = {{(uint32_t)stream.seed, (uint32_t)(stream.seed >> 32)}};
    return philox4x32_R(ROUNDS, counter, key);
}

static double to_uniform(uint32_t bits)
{
    // This is (bits + 0.5) / 2^32. It goes through a signed integer because AVX2 cannot convert unsigned ones.
    return ((int32_t)(bits - 0x80000000) + (0x1p31 + 0.5)) * 0x1p-32;
}

bp_draw bp_random_draw(bp_stream stream, bp_purpose purpose, uint64_t index, uint32_t attempt)
{
    philox4x32_ctr_t bits = draw_bits(stream, purpose, index, attempt);
    return (bp_draw){{to_uniform(bits.v[0]), to_uniform(bits.v[1]), to_uniform(bits.v[2]), to_uniform(bits.v[3])}};
}

BP_CLONED void bp_random_draw_all(bp_stream stream, bp_purpose purpose, const uint64_t *indices, size_t count,
                                  uint32_t attempt, double uniform[4][BP_BATCH])
{
    for (size_t i = 0; i < count; i++) {
        philox4x32_ctr_t bits = draw_bits(stream, purpose, indices[i], attempt);
        for (int word = 0; word < 4; word++)
            uniform[word][i] = to_uniform(bits.v[word]);
    }
}

// One attempt of rejection sampling in the unit disc. A draw gives two points in the square around the disc, and this
// takes the first if it is inside the disc, and otherwise the second, which may be outside too.
BP_CLONED static void draw_points(bp_stream stream, const uint64_t *indices, size_t count, uint32_t attempt,
                                  double *restrict x, double *restrict y)
{
    double uniform[4][BP_BATCH];
    bp_random_draw_all(stream, BP_PURPOSE_VELOCITY, indices, count, attempt, uniform);
    for (size_t i = 0; i < count; i++) {
        double point[4];
        for (int word = 0; word < 4; word++)
            point[word] = 2 * uniform[word][i] - 1;
        bool inside = point[0] * point[0] + point[1] * point[1] < 1;
        x[i] = inside ? point[0] : point[2];
        y[i] = inside ? point[1] : point[3];
    }
}

// A point that is uniform in the unit disc has a uniform direction, and its squared distance from the centre is uniform
// too.
BP_CLONED void bp_random_directions(bp_stream stream, const uint64_t *indices, size_t count, double *x, double *y,
                                    double *uniform)
{
    draw_points(stream, indices, count, 0, x, y);
    for (size_t i = 0; i < count; i++)
        for (uint32_t attempt = 1; x[i] * x[i] + y[i] * y[i] >= 1; attempt++)
            draw_points(stream, &indices[i], 1, attempt, &x[i], &y[i]);
    for (size_t i = 0; i < count; i++) {
        uniform[i] = x[i] * x[i] + y[i] * y[i];
        double inverse = 1 / sqrt(uniform[i]);
        x[i] *= inverse;
        y[i] *= inverse;
    }
}

double bp_random_direction(bp_stream stream, uint64_t index, double direction[2])
{
    double uniform;
    bp_random_directions(stream, &index, 1, &direction[0], &direction[1], &uniform);
    return uniform;
}

bp_permutation bp_random_permutation(bp_stream stream, bp_purpose purpose, uint64_t count)
{
    int bits = 4;
    while (UINT64_C(1) << bits < count)
        bits++;
    bp_permutation permutation = {.count = count, .mask = (UINT64_C(1) << bits) - 1, .shift = (bits + 1) / 2};
    philox4x32_ctr_t keys = draw_bits(stream, purpose, count, 0);
    for (int round = 0; round < 4; round++)
        permutation.keys[round] = keys.v[round];
    return permutation;
}

// Four rounds of adding a key, multiplying by an odd number and an xorshift permute the numbers up to the mask, which
// is a power of two less 1. Repeating that until the result is below the count ("cycle walking") permutes the numbers
// below the count.
BP_CLONED void bp_random_permute_all(const bp_permutation *permutation, uint64_t *indices, size_t count)
{
    const bp_permutation copy = *permutation;
    uint32_t pending[BP_BATCH]; // the positions in `indices` whose values are not yet below the count
    uint64_t values[BP_BATCH];
    for (uint32_t i = 0; i < count; i++) {
        pending[i] = i;
        values[i] = indices[i];
    }
    while (count > 0) {
        for (size_t i = 0; i < count; i++)
            for (int round = 0; round < 4; round++) {
                values[i] = (values[i] + copy.keys[round]) * UINT64_C(0x9e3779b97f4a7c15) & copy.mask;
                values[i] ^= values[i] >> copy.shift;
            }
        // Store every value, and keep pending only those that are still too large. This is written without a branch.
        size_t remaining = 0;
        for (size_t i = 0; i < count; i++) {
            uint64_t value = indices[pending[i]] = values[i];
            pending[remaining] = pending[i];
            values[remaining] = value;
            remaining += value >= copy.count;
        }
        count = remaining;
    }
}

uint64_t bp_random_permute(const bp_permutation *permutation, uint64_t index)
{
    bp_random_permute_all(permutation, &index, 1);
    return index;
}
