// Finds the free sites of a group's lattice, and the ball that goes on each. sites.h describes the method.
#include "scene/placing/sites.h"

#include "base/error.h"

#include <stdlib.h>

// Moves a jittered disc (one displaced at random from its site) back inside the straight edges of its region. Returns
// whether the site is free, which means that the disc overlaps nothing and is inside a circular region.
static bool confine_and_test(const bp_sites *sites, bp_disc *disc)
{
    bp_disc confined = *disc;
    if (bp_region_confine(&sites->space.region, &confined) && sites->space.region.is_circle)
        return false;
    disc->x = sites->space.periodic[0] ? disc->x : confined.x;
    disc->y = sites->space.periodic[1] ? disc->y : confined.y;
    for (size_t index = 0; index < sites->fixed_count; index++) {
        const bp_disc *other = &sites->fixed[index];
        double dx = disc->x - other->x;
        double dy = disc->y - other->y;
        double reach = disc->radius + other->radius;
        if (dx * dx + dy * dy < reach * reach)
            return false;
    }
    return sites->obstacles->count == 0 || !bp_obstacle_index_blocks(sites->obstacles, disc);
}

// Goes through up to BP_BATCH sites from number `first`. Writes the jittered discs of the free ones, and returns their
// number.
static size_t list_free_sites(const bp_sites *sites, uint64_t first, bp_disc discs[BP_BATCH])
{
    const bp_lattice *lattice = &sites->lattice;
    size_t count = lattice->sites - first < BP_BATCH ? (size_t)(lattice->sites - first) : BP_BATCH;
    uint64_t numbers[BP_BATCH];
    for (size_t i = 0; i < BP_BATCH; i++)
        numbers[i] = first + i;
    double uniform[4][BP_BATCH];
    bp_random_draw_all(sites->stream, BP_PURPOSE_POSITION, numbers, count, 0, uniform);
    // A staggered lattice uses every second point of a row, and shifts it by one column where row + column is odd.
    int64_t stride = lattice->staggered ? 2 : 1, columns = (int64_t)lattice->columns;
    int64_t row = (int64_t)first * stride / columns, point = (int64_t)first * stride % columns;
    for (size_t i = 0; i < count; i++, point += stride) {
        for (; point >= columns; point -= columns)
            row++;
        int64_t column = point + (lattice->staggered ? (row + point) & 1 : 0);
        discs[i] = (bp_disc){
            lattice->first[0] + (double)column * lattice->pitch[0] + (uniform[0][i] - 0.5) * lattice->jitter[0],
            lattice->first[1] + (double)row * lattice->pitch[1] + (uniform[1][i] - 0.5) * lattice->jitter[1],
            sites->space.radius};
    }
    // The next two loops are separate for speed: in a single loop, each iteration would wait for an earlier store.
    bool is_free[BP_BATCH];
    for (size_t i = 0; i < count; i++)
        is_free[i] = confine_and_test(sites, &discs[i]);
    size_t free_sites = 0;
    for (size_t i = 0; i < count; i++) {
        discs[free_sites] = discs[i];
        free_sites += is_free[i];
    }
    return free_sites;
}

size_t bp_sites_chunks(const bp_sites *sites)
{
    return (size_t)((sites->lattice.sites + BP_CHUNK - 1) / BP_CHUNK);
}

static uint64_t chunk_end(const bp_sites *sites, size_t chunk)
{
    uint64_t end = (chunk + 1) * BP_CHUNK;
    return end < sites->lattice.sites ? end : sites->lattice.sites;
}

// Counts the free sites of the lattice, and fills in free_before if any site can be blocked.
static bp_status count_free_sites(bp_sites *sites, uint64_t *free_sites)
{
    *free_sites = sites->lattice.sites;
    if (!sites->space.region.is_circle && sites->fixed_count == 0 && sites->obstacles->count == 0)
        return BP_OK;
    size_t chunks = bp_sites_chunks(sites);
    bp_sites_free(sites);
    sites->free_before = calloc(chunks + 1, sizeof *sites->free_before);
    if (!sites->free_before)
        return bp_error_set(BP_ERROR_MEMORY, "out of memory while placing balls");
#pragma omp parallel for num_threads(sites->threads)
    for (size_t chunk = 0; chunk < chunks; chunk++) {
        uint64_t count = 0;
        bp_disc discs[BP_BATCH];
        for (uint64_t site = chunk * BP_CHUNK; site < chunk_end(sites, chunk); site += BP_BATCH)
            count += list_free_sites(sites, site, discs);
        sites->free_before[chunk + 1] = count;
    }
    for (size_t chunk = 0; chunk < chunks; chunk++)
        sites->free_before[chunk + 1] += sites->free_before[chunk];
    *free_sites = sites->free_before[chunks];
    return BP_OK;
}

// Starts with a site for each ball. While too few sites are free, it tries again with proportionally more sites, up to
// the finest lattice that fits or about 16 sites for each ball.
bp_status bp_sites_choose(bp_sites *sites, uint64_t *capacity)
{
    uint64_t max_sites = 16 * sites->count + BP_CHUNK;
    *capacity = 0;
    for (uint64_t wanted = sites->count; wanted <= max_sites;) {
        bool fits = bp_lattice_fit(&sites->space, wanted, &sites->lattice);
        if (!fits) {
            wanted = bp_lattice_capacity(&sites->space, wanted);
            if (wanted == 0)
                break;
            bp_lattice_fit(&sites->space, wanted, &sites->lattice);
        }
        bp_status status = count_free_sites(sites, capacity);
        if (status != BP_OK)
            return status;
        if (*capacity >= sites->count) {
            sites->permutation = bp_random_permutation(sites->stream, BP_PURPOSE_ORDER, *capacity);
            return BP_OK;
        }
        if (!fits)
            break;
        double growth = 2 * *capacity > sites->count ? (double)sites->count / (double)*capacity : 2;
        wanted = 1 + (uint64_t)((double)sites->lattice.sites * growth * 1.001);
    }
    return BP_ERROR_LIMIT;
}

void bp_sites_free(bp_sites *sites)
{
    free(sites->free_before);
    sites->free_before = NULL;
}

size_t bp_sites_fill(const bp_sites *sites, size_t chunk, bp_placement placements[BP_CHUNK])
{
    uint64_t free_number = sites->free_before ? sites->free_before[chunk] : chunk * BP_CHUNK;
    size_t count = 0;
    for (uint64_t site = chunk * BP_CHUNK; site < chunk_end(sites, chunk); site += BP_BATCH) {
        bp_disc discs[BP_BATCH];
        uint64_t indices[BP_BATCH];
        size_t free_sites = list_free_sites(sites, site, discs);
        for (size_t i = 0; i < free_sites; i++)
            indices[i] = free_number++;
        bp_random_permute_all(&sites->permutation, indices, free_sites);
        for (size_t i = 0; i < free_sites; i++)
            if (indices[i] < sites->count)
                placements[count++] = (bp_placement){discs[i].x, discs[i].y, indices[i]};
    }
    return count;
}
