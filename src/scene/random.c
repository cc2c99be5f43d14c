#include "scene/random.h"

#include <Random123/philox.h>
#include <math.h>

enum { ROUNDS = 7 }; // the fewest with which Philox passes BigCrush

static philox4x32_ctr_t draw_bits(bp_stream stream, bp_purpose purpose, uint64_t index, uint32_t attempt)
{
    philox4x32_ctr_t counter = {{(uint32_t)index, (uint32_t)(index >> 32), attempt, stream.group << 8 | purpose}};
    philox4x32_key_t key = {{(uint32_t)stream.seed, (uint32_t)(stream.seed >> 32)}};
    return philox4x32_R(ROUNDS, counter, key);
}

bp_draw bp_random_draw(bp_stream stream, bp_purpose purpose, uint64_t index, uint32_t attempt)
{
    philox4x32_ctr_t bits = draw_bits(stream, purpose, index, attempt);
    bp_draw draw;
    for (int word = 0; word < 4; word++)
        draw.uniform[word] = (bits.v[word] + 0.5) * 0x1p-32;
    return draw;
}

// A point in the unit disc has a uniform direction, and the square of its distance is uniform too.
double bp_random_direction(bp_stream stream, uint64_t index, double direction[2])
{
    for (uint32_t attempt = 0;; attempt++) {
        bp_draw draw = bp_random_draw(stream, BP_PURPOSE_VELOCITY, index, attempt);
        for (int pair = 0; pair < 4; pair += 2) {
            double x = 2 * draw.uniform[pair] - 1;
            double y = 2 * draw.uniform[pair + 1] - 1;
            double square = x * x + y * y;
            if (square < 1) {
                double inverse = 1 / sqrt(square);
                direction[0] = x * inverse;
                direction[1] = y * inverse;
                return square;
            }
        }
    }
}

bp_shuffle bp_random_shuffle(bp_stream stream, bp_purpose purpose, uint64_t count)
{
    int bits = 4;
    while (UINT64_C(1) << bits < count)
        bits++;
    bp_shuffle shuffle = {.count = count, .mask = (UINT64_C(1) << bits) - 1, .shift = (bits + 1) / 2};
    philox4x32_ctr_t keys = draw_bits(stream, purpose, count, 0);
    for (int round = 0; round < 4; round++)
        shuffle.keys[round] = keys.v[round];
    return shuffle;
}

// Each round is a bijection on the bits under the mask. Going on until the result is below the count leaves a bijection
// on the numbers below it.
uint64_t bp_random_permute(const bp_shuffle *shuffle, uint64_t index)
{
    do {
        for (int round = 0; round < 4; round++) {
            index = (index + shuffle->keys[round]) * UINT64_C(0x9e3779b97f4a7c15) & shuffle->mask;
            index ^= index >> shuffle->shift;
        }
    } while (index >= shuffle->count);
    return index;
}
