#include "scene/placing/lattice.h"

#include "base/error.h"

#include <stdlib.h>

// Moves a ball to where it would stand. False if its site is not free.
static bool settle(const bp_lattice *lattice, bp_disc *disc)
{
    // At a straight edge this only takes back some of the jitter.
    bp_disc confined = *disc;
    if (bp_region_confine(&lattice->room.region, &confined) && lattice->room.region.round)
        return false;
    disc->x = lattice->room.wraps[0] ? disc->x : confined.x;
    disc->y = lattice->room.wraps[1] ? disc->y : confined.y;
    for (size_t index = 0; index < lattice->pin_count; index++) {
        const bp_disc *pin = &lattice->pins[index];
        double dx = disc->x - pin->x;
        double dy = disc->y - pin->y;
        double reach = disc->radius + pin->radius;
        if (dx * dx + dy * dy < reach * reach)
            return false;
    }
    return lattice->lines->count == 0 || !bp_line_tree_blocks(lattice->lines, disc);
}

// Lists the balls of the free sites among the BP_BATCH from `first` on, and returns their number.
static size_t locate(const bp_lattice *lattice, uint64_t first, bp_disc discs[BP_BATCH])
{
    const bp_mesh *mesh = &lattice->mesh;
    size_t count = mesh->sites - first < BP_BATCH ? (size_t)(mesh->sites - first) : BP_BATCH;
    uint64_t sites[BP_BATCH];
    for (size_t i = 0; i < BP_BATCH; i++)
        sites[i] = first + i;
    double chances[4][BP_BATCH];
    bp_random_draw_all(lattice->stream, BP_PURPOSE_PLACE, sites, count, 0, chances);
    int64_t stride = mesh->staggered ? 2 : 1, columns = (int64_t)mesh->columns;
    int64_t row = (int64_t)first * stride / columns, point = (int64_t)first * stride % columns;
    for (size_t i = 0; i < count; i++, point += stride) {
        for (; point >= columns; point -= columns)
            row++;
        int64_t column = point + (mesh->staggered ? (row + point) & 1 : 0);
        discs[i] = (bp_disc){mesh->first[0] + (double)column * mesh->pitch[0] + (chances[0][i] - 0.5) * mesh->jitter[0],
                             mesh->first[1] + (double)row * mesh->pitch[1] + (chances[1][i] - 0.5) * mesh->jitter[1],
                             lattice->room.radius};
    }
    bool is_free[BP_BATCH];
    for (size_t i = 0; i < count; i++) // apart from the next loop, which would wait for each store
        is_free[i] = settle(lattice, &discs[i]);
    size_t free_sites = 0;
    for (size_t i = 0; i < count; i++) {
        discs[free_sites] = discs[i];
        free_sites += is_free[i];
    }
    return free_sites;
}

size_t bp_lattice_chunks(const bp_lattice *lattice)
{
    return (size_t)((lattice->mesh.sites + BP_CHUNK - 1) / BP_CHUNK);
}

static uint64_t chunk_end(const bp_lattice *lattice, size_t chunk)
{
    uint64_t end = (chunk + 1) * BP_CHUNK;
    return end < lattice->mesh.sites ? end : lattice->mesh.sites;
}

static bp_status count_free_sites(bp_lattice *lattice, uint64_t *free_sites)
{
    *free_sites = lattice->mesh.sites;
    if (!lattice->room.region.round && lattice->pin_count == 0 && lattice->lines->count == 0)
        return BP_OK;
    size_t chunks = bp_lattice_chunks(lattice);
    bp_lattice_free(lattice);
    lattice->free_before = calloc(chunks + 1, sizeof *lattice->free_before);
    if (!lattice->free_before)
        return bp_error_set(BP_ERROR_MEMORY, "out of memory while placing balls");
#pragma omp parallel for num_threads(lattice->threads)
    for (size_t chunk = 0; chunk < chunks; chunk++) {
        uint64_t count = 0;
        bp_disc discs[BP_BATCH];
        for (uint64_t site = chunk * BP_CHUNK; site < chunk_end(lattice, chunk); site += BP_BATCH)
            count += locate(lattice, site, discs);
        lattice->free_before[chunk + 1] = count;
    }
    for (size_t chunk = 0; chunk < chunks; chunk++)
        lattice->free_before[chunk + 1] += lattice->free_before[chunk];
    *free_sites = lattice->free_before[chunks];
    return BP_OK;
}

// The mesh grows finer until enough of its sites are free, or it is as fine as can be.
bp_status bp_lattice_lay(bp_lattice *lattice, uint64_t *capacity)
{
    uint64_t most_sites = 16 * lattice->count + BP_CHUNK;
    *capacity = 0;
    for (uint64_t sites = lattice->count; sites <= most_sites;) {
        bool fits = bp_mesh_fit(&lattice->room, sites, &lattice->mesh);
        if (!fits) {
            sites = bp_mesh_capacity(&lattice->room, sites);
            if (sites == 0)
                break;
            bp_mesh_fit(&lattice->room, sites, &lattice->mesh);
        }
        bp_status status = count_free_sites(lattice, capacity);
        if (status != BP_OK)
            return status;
        if (*capacity >= lattice->count) {
            lattice->shuffle = bp_random_shuffle(lattice->stream, BP_PURPOSE_ORDER, *capacity);
            return BP_OK;
        }
        if (!fits)
            break;
        double growth = 2 * *capacity > lattice->count ? (double)lattice->count / (double)*capacity : 2;
        sites = 1 + (uint64_t)((double)lattice->mesh.sites * growth * 1.001);
    }
    return BP_ERROR_LIMIT;
}

void bp_lattice_free(bp_lattice *lattice)
{
    free(lattice->free_before);
    lattice->free_before = NULL;
}

size_t bp_lattice_fill(const bp_lattice *lattice, size_t chunk, bp_spot spots[BP_CHUNK])
{
    uint64_t rank = lattice->free_before ? lattice->free_before[chunk] : chunk * BP_CHUNK;
    size_t count = 0;
    for (uint64_t site = chunk * BP_CHUNK; site < chunk_end(lattice, chunk); site += BP_BATCH) {
        bp_disc discs[BP_BATCH];
        uint64_t indices[BP_BATCH];
        size_t free_sites = locate(lattice, site, discs);
        for (size_t i = 0; i < free_sites; i++)
            indices[i] = rank++;
        bp_random_permute_all(&lattice->shuffle, indices, free_sites);
        for (size_t i = 0; i < free_sites; i++)
            if (indices[i] < lattice->count)
                spots[count++] = (bp_spot){discs[i].x, discs[i].y, indices[i]};
    }
    return count;
}
