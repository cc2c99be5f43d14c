#include "scene/placing/lattice.h"

#include "base/error.h"

#include <stdlib.h>

// Where a site's ball would stand. False if the site is not free.
static bool locate(const bp_lattice *lattice, uint64_t site, bp_disc *disc)
{
    const bp_mesh *mesh = &lattice->mesh;
    uint64_t point = mesh->staggered ? 2 * site : site;
    uint64_t row = point / mesh->columns;
    uint64_t column = point % mesh->columns;
    column += mesh->staggered ? (row + column) % 2 : 0;
    bp_draw draw = bp_random_draw(lattice->stream, BP_PURPOSE_PLACE, site, 0);
    *disc = (bp_disc){mesh->first[0] + (double)column * mesh->pitch[0] + (draw.uniform[0] - 0.5) * mesh->jitter[0],
                      mesh->first[1] + (double)row * mesh->pitch[1] + (draw.uniform[1] - 0.5) * mesh->jitter[1],
                      lattice->room.radius};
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
    return !bp_line_tree_blocks(lattice->lines, disc);
}

size_t bp_lattice_chunks(const bp_lattice *lattice)
{
    return (lattice->mesh.sites + BP_CHUNK - 1) / BP_CHUNK;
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
        bp_disc disc;
        for (uint64_t site = chunk * BP_CHUNK; site < chunk_end(lattice, chunk); site++)
            count += locate(lattice, site, &disc);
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
    for (uint64_t site = chunk * BP_CHUNK; site < chunk_end(lattice, chunk); site++) {
        bp_disc disc;
        if (!locate(lattice, site, &disc))
            continue;
        uint64_t index = bp_random_permute(&lattice->shuffle, rank++);
        if (index < lattice->count)
            spots[count++] = (bp_spot){disc.x, disc.y, index};
    }
    return count;
}
