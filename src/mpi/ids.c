// A hash of each id names the rank that judges it, so twins meet, and every rank judges about as many ids as it holds.
#include "mpi/ids.h"

#include "base/error.h"
#include "engine/checkpoint/checkpoint.h"
#include "engine/inspect.h"
#include "engine/state/columns.h"
#include "job/job.h"

#include <mpi.h>
#include <stdlib.h>

// Ids, grouped by rank.
typedef struct post {
    int *counts, *starts;
    size_t total;
    uint64_t *ids;
} post;

static uint64_t id_at(const bp_world *share, size_t slot)
{
    const bp_column *columns = bp_inspect_columns(share);
    return (uint64_t)bp_column_get(&columns[BP_COLUMN_ID_HIGH], slot).bits << 32 |
           bp_column_get(&columns[BP_COLUMN_ID_LOW], slot).bits;
}

static bool all_have_room(bool room, bp_status *status)
{
    *status = bp_job_agree(room ? BP_OK : bp_error_set(BP_ERROR_MEMORY, "out of memory checking the balls' ids"));
    return room && *status == BP_OK;
}

static bool make_room(post *box)
{
    for (int rank = 0; rank < bp_job_size(); rank++) {
        box->starts[rank] = (int)box->total;
        box->total += (size_t)box->counts[rank];
    }
    box->ids = malloc((box->total + 1) * sizeof *box->ids);
    return box->ids;
}

static bp_status judge(const bp_world *share, post *out, post *in)
{
    size_t count = bp_inspect_own_count(share);
    for (size_t slot = 0; slot < count; slot++)
        out->counts[bp_job_keeper(id_at(share, slot))]++;
    MPI_Alltoall(out->counts, 1, MPI_INT, in->counts, 1, MPI_INT, MPI_COMM_WORLD);
    bp_status status = BP_OK;
    if (!all_have_room(make_room(out) && make_room(in), &status))
        return status;

    for (size_t slot = 0; slot < count; slot++) {
        uint64_t id = id_at(share, slot);
        out->ids[out->starts[bp_job_keeper(id)]++] = id;
    }
    for (int rank = 0; rank < bp_job_size(); rank++)
        out->starts[rank] -= out->counts[rank];
    MPI_Alltoallv(out->ids, out->counts, out->starts, MPI_UINT64_T, in->ids, in->counts, in->starts, MPI_UINT64_T,
                  MPI_COMM_WORLD);
    return bp_job_agree(bp_checkpoint_check_ids(in->ids, in->total));
}

bp_status bp_ids_check(const bp_world *share)
{
    size_t ranks = (size_t)bp_job_size();
    int *numbers = calloc(4 * ranks, sizeof *numbers);
    bp_status status = BP_OK;
    if (all_have_room(numbers, &status)) {
        post out = {.counts = numbers, .starts = numbers + ranks};
        post in = {.counts = numbers + 2 * ranks, .starts = numbers + 3 * ranks};
        status = judge(share, &out, &in);
        free(out.ids);
        free(in.ids);
    }
    free(numbers);
    return status;
}
