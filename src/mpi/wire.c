#include "mpi/wire.h"

#include "base/error.h"

#include <limits.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MESSAGE_SIZE = 1024, LISTENING_ROUNDS = 50, YIELDING_ROUNDS = 1000 };

static const struct timespec ROUND = {.tv_nsec = 10000000};

static int rank, rank_count;
static bp_traffic traffic;

static void sum(int64_t *values, size_t count)
{
    traffic.reductions++;
    MPI_Allreduce(MPI_IN_PLACE, values, (int)count, MPI_UINT64_T, MPI_SUM,
                  MPI_COMM_WORLD); // unsigned, so that it wraps
}

static void maximum(double *values, size_t count)
{
    traffic.reductions++;
    MPI_Allreduce(MPI_IN_PLACE, values, (int)count, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
}

// Both ends know every size, so an empty parcel needs no message.
static void trade(const void *const out[2], const size_t out_bytes[2], void *const in[2], const size_t in_bytes[2])
{
    static const int tags[2] = {BP_TAG_DOWNWARD, BP_TAG_UPWARD};
    const int neighbours[2] = {(rank + rank_count - 1) % rank_count, (rank + 1) % rank_count};
    if ((out_bytes[0] | out_bytes[1] | in_bytes[0] | in_bytes[1]) > INT_MAX)
        bp_wire_abandon("more than 2 GiB of balls lie along the edge of one slab: use fewer ranks");
    MPI_Request requests[4];
    for (int side = 0; side < 2; side++) {
        MPI_Irecv(in[side], (int)in_bytes[side], MPI_BYTE, in_bytes[side] ? neighbours[side] : MPI_PROC_NULL,
                  tags[!side], MPI_COMM_WORLD, &requests[side]);
        MPI_Isend(out[side], (int)out_bytes[side], MPI_BYTE, out_bytes[side] ? neighbours[side] : MPI_PROC_NULL,
                  tags[side], MPI_COMM_WORLD, &requests[2 + side]);
        traffic.bytes += (double)out_bytes[side];
        traffic.messages += out_bytes[side] > 0;
    }
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
}

bp_comm bp_wire_open(void)
{
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
    return (bp_comm){rank, rank_count, sum, maximum, trade, bp_wire_abandon};
}

const bp_traffic *bp_wire_traffic(void)
{
    return &traffic;
}

bp_status bp_wire_agree(bp_status status)
{
    int first = status == BP_OK ? rank_count : rank;
    traffic.reductions++;
    MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (first == rank_count)
        return BP_OK;
    struct {
        bp_status status;
        char message[MESSAGE_SIZE];
    } failure = {.status = status};
    (void)snprintf(failure.message, sizeof failure.message, "%s", bp_error_message());
    MPI_Bcast(&failure, sizeof failure, MPI_BYTE, first, MPI_COMM_WORLD);
    // A bad line is the file's fault whoever read it, but a disk or a memory belongs to one machine.
    if (first > 0 && (failure.status == BP_ERROR_IO || failure.status == BP_ERROR_MEMORY))
        return bp_error_set(failure.status, "rank %d: %s", first, failure.message);
    return bp_error_set(failure.status, "%s", failure.message);
}

// Ranks with equal shares run out of memory together, and one message is enough. So each tells those above it, and
// leaves the last word to any below it that it hears from.
void bp_wire_abandon(const char *message)
{
    // NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): a freed request needs no wait
    for (int above = rank + 1; above < rank_count; above++) {
        MPI_Request request;
        MPI_Isend(NULL, 0, MPI_BYTE, above, BP_TAG_ABANDON, MPI_COMM_WORLD, &request);
        MPI_Request_free(&request);
    }
    int heard = 0;
    for (int round = 0; round < (heard ? YIELDING_ROUNDS : LISTENING_ROUNDS); round++) {
        MPI_Iprobe(MPI_ANY_SOURCE, BP_TAG_ABANDON, MPI_COMM_WORLD, &heard, MPI_STATUS_IGNORE);
        (void)nanosleep(&ROUND, NULL);
    }
    (void)fprintf(stderr, "ballpit: rank %d: %s\n", rank, message);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    _Exit(EXIT_FAILURE);
}
