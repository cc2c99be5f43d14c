// Lists the tiles (blocks of pair tests; tiles.h) after a sort, and feeds them to the SIMD kernels that test them.
//
// Each pair of balls must be covered exactly once. Within a level (grid.h), a row is paired with itself and with the
// next row. In a periodic box it is also paired with their images, and the last row with the first. Between levels,
// each row of smaller balls gets cross tiles for the larger balls near it. Either way, a pair's first ball belongs to
// the worker (thread) that lists the pair.
#include "engine/cpu/tiles.h"

#include "engine/cpu/clearance.h"
#include "engine/cpu/kernels.h"
#include "engine/cpu/resolve.h"

#include <string.h>

// A substep fails for too many contacts if its tiles need more tests than these allow. The densest packing of one level
// needs about a hundred tests for each ball, so far more means that the balls are heaped on one another.
static const size_t MAX_TESTS_PER_BALL = 256, SPARE_TESTS = 20000000;

// The most tiles that one call of a kernel tests, which bounds the capacity that its candidates need.
enum { TILES_PER_CALL = 256 };

// ---- Listing --------------------------------------------------------------------------------------------------------

// The arguments that the functions below share while they list one level.
typedef struct level_listing {
    bp_world *world;
    bp_worker *worker;
    const bp_level *level;
    size_t max_tiles;
} level_listing;

// Computes the cell numbers of a row's balls in worker->cells[buffer]. Returns false when memory runs out.
static bool load_row(const level_listing *listing, uint32_t row, uint32_t buffer, bp_tile_row *loaded)
{
    bp_world *world = listing->world;
    const bp_grid *grid = &world->cpu->grid;
    bp_range slots = bp_grid_slots(grid, (bp_range){row, row + 1});
    size_t count = slots.end - slots.first;
    if (!BP_LIST_RESET(&world->memory, listing->worker->cells[buffer], count + 2 * (size_t)BP_SENTINELS))
        return false;
    bp_word *cells = listing->worker->cells[buffer].items + BP_SENTINELS;
    for (int i = 0; i < BP_SENTINELS; i++) {
        cells[-1 - i].fixed = -BP_SENTINEL_CELL;
        cells[count + (size_t)i].fixed = BP_SENTINEL_CELL;
    }
    const bp_word *positions = bp_store_positions(&world->store, grid->row_axis);
    world->cpu->kernels->cells_at(listing->level, positions + slots.first, count, cells);
    *loaded = (bp_tile_row){cells, slots};
    return true;
}

// Lists the tiles between a row and the image of another that lies `along` periods along the rows and `across` periods
// across them. Returns false when memory runs out or there are too many tiles.
static bool list_row_pair(const level_listing *listing, bp_tile_row own, bp_tile_row partners, int along, int across)
{
    bp_world *world = listing->world;
    bp_worker *worker = listing->worker;
    bp_grid *grid = &world->cpu->grid;
    uint32_t image = grid->row_axis == 0 ? bp_grid_image(along, across) : bp_grid_image(across, along);
    worker->row_pairs.items[worker->row_pairs.count++] = (bp_tile_row_pair){own.slots.end, partners.slots, image};
    bp_tile_request request = {
        .own = own,
        .partners = partners,
        .offset = along * (int32_t)bp_grid_cell_at(listing->level, (uint32_t)world->box.size[grid->row_axis]),
        .window = BP_CELLS_PER_HEIGHT + (along != 0), // A period is not a whole number of cells.
        .same_row = own.slots.first == partners.slots.first && !along && !across,
        .max_tiles = listing->max_tiles};
    size_t tiles_before = worker->tiles.count;
    bp_status status = world->cpu->kernels->list_tiles(&request, worker, &world->memory);
    worker->row_pairs.count -= worker->tiles.count == tiles_before; // Drop a row pair that has no tiles.
    if (status == BP_ERROR_LIMIT)
        grid->too_many_contacts = true;
    return status == BP_OK;
}

static bool image_exists(const bp_box *box, uint32_t image)
{
    return (box->period[0] || !bp_grid_image_periods(image, 0)) && (box->period[1] || !bp_grid_image_periods(image, 1));
}

// Lists the cross tiles between a row and all higher levels. Fails as list_row_pair does.
static bool list_cross_tiles(const level_listing *listing, bp_tile_row row)
{
    bp_world *world = listing->world;
    bp_grid *grid = &world->cpu->grid;
    const bp_level *level = listing->level;
    const bp_level *end = grid->levels + grid->level_count;
    const int across = 1 - grid->row_axis;
    bp_cross_tile_request request = {.level = level, .row = row, .low = INT32_MAX, .high = INT32_MIN};
    if (level + 1 < end)
        world->cpu->kernels->extend_interval(bp_store_positions(&world->store, across) + row.slots.first,
                                             row.slots.end - row.slots.first, &request.low, &request.high);
    for (const bp_level *larger = level + 1; larger < end; larger++) {
        request.drift = level->max_drift + larger->max_drift;
        double radii = (double)level->balls.largest + larger->balls.largest;
        int64_t reach = (int64_t)(radii * world->box.scale) + 1 + request.drift;
        for (request.image = 0; request.image < BP_IMAGES; request.image++) {
            int64_t offset = bp_grid_image_periods(request.image, across) * (int64_t)world->box.size[across];
            int64_t low = request.low - offset - reach;
            int64_t high = request.high - offset + reach;
            if (!image_exists(&world->box, request.image) || high < 0 || low > world->box.size[across])
                continue;
            request.larger = bp_grid_slots_between(grid, larger, low, high);
            if (world->cpu->kernels->list_cross_tiles(world, &request, listing->worker, &world->memory) != BP_OK)
                return false;
        }
    }
    if (listing->worker->cross_tiles.count <= BP_TILE_WIDTH * listing->max_tiles)
        return true;
    grid->too_many_contacts = true;
    return false;
}

// Lists the tiles and cross tiles of the worker's rows on one level. Fails as list_row_pair does.
static bool list_level(const level_listing *listing, bp_range own_rows)
{
    const bp_grid *grid = &listing->world->cpu->grid;
    const bp_level *level = listing->level;
    bp_grid_row *rows = grid->rows.items;
    int images = listing->world->box.period[grid->row_axis] != 0; // to pair on each side along the rows: 1 or 0
    bp_tile_row loaded[2];                                        // One row's `next` is reused as the next row's `own`.
    bool has_next = false;
    for (uint32_t row = own_rows.first; row < own_rows.end; row++) {
        bp_tile_row *own = &loaded[row % 2];
        bp_tile_row *next = &loaded[(row + 1) % 2];
        if (!has_next && !load_row(listing, row, row % 2, own))
            return false;
        for (int along = 0; along <= images; along++)
            if (!list_row_pair(listing, *own, *own, along, 0))
                return false;

        // The last row's neighbour across a periodic edge is row 0, one period away. So `wraps` is passed as `across`.
        bool wraps = rows[row].number == level->last_row && rows[level->rows.first].number == 0;
        has_next = wraps || (row + 1 < level->rows.end && rows[row + 1].number == rows[row].number + 1);
        if (has_next && !load_row(listing, wraps ? level->rows.first : row + 1, (row + 1) % 2, next))
            return false;
        for (int along = -images; has_next && along <= images; along++)
            if (!list_row_pair(listing, *own, *next, along, wraps))
                return false;
        if (!list_cross_tiles(listing, *own))
            return false;
        rows[row].tile_end = (uint32_t)listing->worker->tiles.count;
        rows[row].cross_tile_end = (uint32_t)listing->worker->cross_tiles.count;
    }
    return true;
}

// Resets the grid's per-ball arrays for the worker's balls on one level.
static void reset_arrays(const bp_world *world, const bp_worker *worker, int level)
{
    const bp_grid *grid = &world->cpu->grid;
    const bp_range slots = worker->slots[level];
    const bp_range rows = worker->rows[level];
    world->cpu->kernels->set_coarse(world, &grid->levels[level], slots);
    for (uint32_t row = rows.first; bp_substep_has_obstacles(&world->substep) && row < rows.end; row++)
        bp_clearance_compute(world, &grid->levels[level], bp_grid_slots(grid, (bp_range){row, row + 1}));
    if (!grid->sorted) { // Only a substep that failed leaves these set.
        memset(grid->candidate_counts + slots.first, 0, slots.end - slots.first);
        memset(grid->blocked + slots.first, 0, slots.end - slots.first);
    }
}

void bp_tiles_list(void *context, int thread)
{
    bp_world *world = context;
    const bp_grid *grid = &world->cpu->grid;
    const size_t lanes = world->cpu->kernels->lanes;
    bp_worker *worker = &world->cpu->workers[thread];
    size_t balls = 0;
    size_t rows = 0;
    for (int level = 0; level < grid->level_count; level++) {
        balls += worker->slots[level].end - worker->slots[level].first;
        rows += worker->rows[level].end - worker->rows[level].first;
    }
    // The last term allows for sparse worlds, in which a ball alone in its row may have a tile for each row pair.
    size_t max_tiles =
        (MAX_TESTS_PER_BALL * balls + SPARE_TESTS) / (lanes * BP_TILE_WIDTH) + BP_ROW_PAIRS_PER_ROW * balls;
    size_t typical_tiles = lanes > 2 ? 5 * balls / 2 / lanes : balls;

    worker->row_pairs.count = worker->tiles.count = worker->cross_tiles.count = 0;
    bool ok = BP_LIST_RESERVE(&world->memory, worker->row_pairs, BP_ROW_PAIRS_PER_ROW * rows) &&
              BP_LIST_RESERVE(&world->memory, worker->tiles, typical_tiles) && bp_resolve_reserve(world, worker, balls);
    for (int level = 0; level < grid->level_count && ok; level++) {
        reset_arrays(world, worker, level);
        worker->level_tiles[level].first = (uint32_t)worker->tiles.count;
        ok = list_level(&(level_listing){world, worker, &grid->levels[level], max_tiles}, worker->rows[level]);
        worker->level_tiles[level].end = (uint32_t)worker->tiles.count;
    }
    if (!ok && !grid->too_many_contacts)
        bp_cpu_out_of_memory(world);
    worker->pair_tests = (worker->tiles.count * BP_TILE_WIDTH + worker->cross_tiles.count) * lanes;
}

// ---- Testing --------------------------------------------------------------------------------------------------------

bool bp_tiles_test(bp_world *world, bp_worker *worker, int level, bp_range tiles, bp_candidate_handler *handle)
{
    const bp_kernels *kernels = world->cpu->kernels;
    size_t per_call = worker->tiles.count < TILES_PER_CALL ? worker->tiles.count : TILES_PER_CALL;
    for (uint32_t first = tiles.first; first < tiles.end; first += TILES_PER_CALL) {
        if (!BP_LIST_RESERVE(&world->memory, worker->candidates, per_call * BP_TILE_WIDTH * kernels->lanes))
            return bp_cpu_out_of_memory(world);
        bp_range batch = {first, bp_range_clamp(tiles, first + TILES_PER_CALL)};
        bp_candidate *found = worker->candidates.items + worker->candidates.count;
        size_t count = kernels->test_tiles(world, &world->cpu->grid.levels[level], worker, batch, found);
        if (!handle(world, worker, found, count))
            return false;
    }
    return true;
}

bool bp_tiles_test_cross(bp_world *world, bp_worker *worker, bp_range tiles, bp_candidate_handler *handle)
{
    const bp_kernels *kernels = world->cpu->kernels;
    for (uint32_t first = tiles.first; first < tiles.end; first += TILES_PER_CALL) {
        if (!BP_LIST_RESERVE(&world->memory, worker->candidates, (size_t)TILES_PER_CALL * kernels->lanes))
            return bp_cpu_out_of_memory(world);
        bp_range batch = {first, bp_range_clamp(tiles, first + TILES_PER_CALL)};
        bp_candidate *found = worker->candidates.items + worker->candidates.count;
        if (!handle(world, worker, found, kernels->test_cross_tiles(world, worker, batch, found)))
            return false;
    }
    return true;
}

bool bp_tiles_test_all(bp_world *world, bp_worker *worker, bp_candidate_handler *handle)
{
    worker->candidates.count = 0;
    for (int level = 0; level < world->cpu->grid.level_count; level++)
        if (!bp_tiles_test(world, worker, level, worker->level_tiles[level], handle))
            return false;
    return bp_tiles_test_cross(world, worker, (bp_range){0, (uint32_t)worker->cross_tiles.count}, handle);
}
