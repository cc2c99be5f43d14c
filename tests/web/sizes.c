// Tests the library where size_t has 32 bits, as in WebAssembly. There a large count times the size of an item wraps
// round to a small number, and the heap is small enough to fill.
#include "base/list.h"
#include "engine/build.h"
#include "engine/fixture.h"
#include "engine/state/limits.h"

#include <stdlib.h>

_Static_assert(SIZE_MAX == UINT32_MAX, "these tests are for 32 bits");

static const size_t WRAPS = ((size_t)1 << 30) + 100; // this many items of 4 bytes wrap round to 400 bytes

static void counts_that_would_wrap_are_refused(void **state)
{
    (void)state;
    bp_world *world = fixture_gas(8, BP_BOUNDARY_WALLS);
    uint64_t hash = bp_world_hash(world);
    bp_cell cell;
    assert_refused(bp_build_reserve(world, WRAPS), BP_ERROR_LIMIT, "16000000");
    assert_refused(bp_world_add(world, &(bp_ball){.radius = 1, .mass = 1}, WRAPS, NULL), BP_ERROR_LIMIT, "16000000");
    assert_refused(bp_world_add_wall(world, &(bp_line){0, 0, 1, 1}, WRAPS, 0, NULL), BP_ERROR_LIMIT, "lines");
    assert_refused(bp_world_measure_field(world, 0, 0, 1, 1, 65536, 65536, &cell), BP_ERROR_LIMIT, "cells");
    assert_int_equal(bp_world_hash(world), hash);
    assert_ok(bp_world_step(world, 1));
    bp_world_destroy(world);
}

static void a_list_does_not_grow_by_a_count_that_would_wrap(void **state)
{
    (void)state;
    bp_memory memory = {0};
    BP_LIST(uint32_t) list = {0};
    assert_true(BP_LIST_RESERVE(&memory, list, 10));
    list.count = 10;
    const size_t counts[] = {WRAPS, WRAPS / 2, SIZE_MAX / 2, SIZE_MAX - 5};
    for (size_t index = 0; index < COUNT_OF(counts); index++)
        assert_false(BP_LIST_RESERVE(&memory, list, counts[index]));
    bp_memory_free(&memory, list.items);
}

static void a_full_heap_is_an_error_and_not_the_end(void **state)
{
    (void)state;
    enum { BLOCK = 32 << 20, MOST_BLOCKS = 128 }; // a block is half a column of the most balls, and these make 4 GB
    bp_world *world = fixture_gas(8, BP_BOUNDARY_WALLS);
    void *volatile blocks[MOST_BLOCKS];
    size_t count = 0;
    while (count < MOST_BLOCKS && (blocks[count] = malloc(BLOCK)))
        count++;
    assert_refused(bp_build_reserve(world, BP_MAX_BALLS), BP_ERROR_MEMORY, "out of memory");
    while (count > 0)
        free(blocks[--count]);
    assert_ok(bp_world_step(world, 1));
    bp_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(counts_that_would_wrap_are_refused),
                                       cmocka_unit_test(a_list_does_not_grow_by_a_count_that_would_wrap),
                                       cmocka_unit_test(a_full_heap_is_an_error_and_not_the_end)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
