// Tests the order that base/radix.h gives to keys of several words, and to doubles.
#include "base/radix.h"
#include "base/mix.h"
#include "support/check.h"

enum { COUNT = 3000, WORDS = 3 };

static uint64_t word_of(const void *items, size_t index, int word)
{
    return ((const uint64_t *)items)[index * WORDS + (size_t)word];
}

static bool is_before(const uint64_t *one, const uint64_t *other)
{
    int word = 0;
    while (word < WORDS - 1 && one[word] == other[word])
        word++;
    return one[word] < other[word];
}

// A mask with bits at both ends of a word makes ties that the sort can break only by a second pass over the same word.
static void keys_come_in_order_whichever_bits_differ(void **state)
{
    (void)state;
    static const uint64_t masks[] = {0, 3, UINT64_MAX, 0xc000000000000003U, 0x80000000000000ffU};
    static const size_t counts[] = {0, 1, 2, 25, 2048, COUNT};
    static uint64_t items[COUNT * WORDS];
    for (size_t mask = 0; mask < sizeof masks / sizeof *masks; mask++)
        for (const size_t *count = counts; count < counts + sizeof counts / sizeof *counts; count++) {
            for (size_t i = 0; i < *count * WORDS; i++)
                items[i] = bp_mix(i + 1) & masks[mask];
            uint64_t order[COUNT];
            bool seen[COUNT] = {0};
            bp_radix_order(&(bp_radix_keys){word_of, items, WORDS}, *count, order);
            for (size_t place = 0; place < *count; place++) {
                assert_true(order[place] < *count && !seen[order[place]]);
                seen[order[place]] = true;
                assert_false(place && is_before(items + order[place] * WORDS, items + order[place - 1] * WORDS));
            }
        }
}

static void words_are_in_the_order_of_their_numbers(void **state)
{
    (void)state;
    static const double numbers[] = {-1e300, -2, -1, -1e-300, 0, 1e-300, 1, 1.5, 1e300};
    for (size_t i = 1; i < sizeof numbers / sizeof *numbers; i++)
        assert_true(bp_radix_double_key(numbers[i - 1]) < bp_radix_double_key(numbers[i]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_come_in_order_whichever_bits_differ),
        cmocka_unit_test(words_are_in_the_order_of_their_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
