// Reductions over all ranks, exchanges between neighbours, and the two ways in which a failure reaches the other ranks:
// an agreement that all take part in, or an abort.
#include "mpi/messages.h"

#include "base/error.h"

#include <limits.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MESSAGE_SIZE = 1024 }; // bytes of an error message that are passed on

static int rank, rank_count;
static bp_traffic traffic;

// Prints the message and ends all ranks. Ranks with equal shares of the balls tend to run out of memory at the same
// moment, and only the lowest should print. So each aborting rank notifies all higher ranks, and waits half a second
// before it prints. A rank that has been notified meanwhile waits ten seconds instead, by which time the lower rank
// should have ended the job.
static _Noreturn void abort_job(const char *message)
{
    enum { POLLS = 50, POLLS_IF_NOTIFIED = 1000 };
    static const struct timespec POLL_INTERVAL = {.tv_nsec = 10000000};
    // NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): a freed request needs no wait
    for (int above = rank + 1; above < rank_count; above++) {
        MPI_Request request;
        MPI_Isend(NULL, 0, MPI_BYTE, above, BP_TAG_ABORT, MPI_COMM_WORLD, &request);
        MPI_Request_free(&request);
    }
    int notified = 0;
    for (int poll = 0; poll < (notified ? POLLS_IF_NOTIFIED : POLLS); poll++) {
        MPI_Iprobe(MPI_ANY_SOURCE, BP_TAG_ABORT, MPI_COMM_WORLD, &notified, MPI_STATUS_IGNORE);
        (void)nanosleep(&POLL_INTERVAL, NULL);
    }
    (void)fprintf(stderr, "ballpit: rank %d: %s\n", rank, message);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    _Exit(EXIT_FAILURE);
}

// The values are added as unsigned integers, so that an overflow wraps.
static void sum(int64_t *values, size_t count)
{
    traffic.reductions++;
    MPI_Allreduce(MPI_IN_PLACE, values, (int)count, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
}

static void maximum(double *values, size_t count)
{
    traffic.reductions++;
    MPI_Allreduce(MPI_IN_PLACE, values, (int)count, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
}

// Sends to and receives from both neighbours in the ring of ranks. Index 0 is the rank below, and 1 the rank above.
// Sender and receiver both know every size, so an empty buffer needs no message.
static void exchange(const void *const out[2], const size_t out_bytes[2], void *const in[2], const size_t in_bytes[2])
{
    static const int tags[2] = {BP_TAG_DOWNWARD, BP_TAG_UPWARD};
    const int neighbours[2] = {(rank + rank_count - 1) % rank_count, (rank + 1) % rank_count};
    // MPI counts are ints. The OR of the sizes exceeds INT_MAX exactly if one of them does.
    if ((out_bytes[0] | out_bytes[1] | in_bytes[0] | in_bytes[1]) > INT_MAX)
        abort_job("more than 2 GiB of balls lie along the edge of one slab: use fewer ranks");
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

// Finds the lowest rank that has failed, which then broadcasts its status and its message.
static bp_status agree(bp_status status)
{
    int lowest = status == BP_OK ? rank_count : rank;
    traffic.reductions++;
    MPI_Allreduce(MPI_IN_PLACE, &lowest, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (lowest == rank_count)
        return BP_OK;
    struct {
        bp_status status;
        char message[MESSAGE_SIZE];
    } failure = {.status = status};
    (void)snprintf(failure.message, sizeof failure.message, "%s", bp_error_message());
    MPI_Bcast(&failure, sizeof failure, MPI_BYTE, lowest, MPI_COMM_WORLD);
    // Disks and memory belong to one machine, so those errors name the rank. Other errors, such as a malformed file,
    // would be the same on any rank.
    if (lowest > 0 && (failure.status == BP_ERROR_IO || failure.status == BP_ERROR_MEMORY))
        return bp_error_set(failure.status, "rank %d: %s", lowest, failure.message);
    return bp_error_set(failure.status, "%s", failure.message);
}

void bp_messages_connect(bp_job *job)
{
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
    job->comm = (bp_comm){rank, rank_count, sum, maximum, exchange, abort_job};
    job->traffic = &traffic;
    job->agree = agree;
}
