// Streams the balls of all ranks to the first rank in order of id, by a k-way merge. Every rank has its own balls in
// order of id. The first rank holds one chunk from each rank, keeps the chunks in a heap ordered by their next id, and
// requests a rank's next chunk when it has used up the last. The other ranks only serve requests until they are told to
// stop, so the code that writes the file may give up early or start again at any time.
#include "mpi/merge.h"

#include "base/error.h"
#include "mpi/messages.h"

#include <mpi.h>
#include <stdlib.h>

enum { CHUNK = 512 }; // balls in one message

// A request is the index of the first ball that is wanted, or this value when no more are.
static const uint64_t STOP = UINT64_MAX;

// The first rank's position in the balls of one rank.
typedef struct cursor {
    int rank;
    uint64_t fetched;   // the number of that rank's balls fetched so far
    size_t next, count; // the index of the next ball in the chunk, and the number of balls there
    bp_ball balls[CHUNK];
} cursor;

typedef struct merger {
    const bp_frame *local;
    int ranks;
    cursor *cursors; // indexed by rank
    cursor **heap;   // the cursor with the lowest next id is at index 0
} merger;

static size_t chunk_size(const bp_frame *local, uint64_t first)
{
    return local->count - first < CHUNK ? local->count - first : CHUNK;
}

// Reads a chunk of this rank's balls, and returns their number. Only a frame's first read can run out of memory, and
// bp_merge_frames has already made the first read.
static size_t read_local(const bp_frame *local, uint64_t first, bp_ball *balls)
{
    size_t count = chunk_size(local, first);
    if (local->read(local->source, first, count, balls) != BP_OK)
        bp_job_comm()->abort_all(bp_error_message());
    return count;
}

static void serve_requests(const bp_frame *local)
{
    for (;;) {
        uint64_t first = STOP;
        MPI_Recv(&first, 1, MPI_UINT64_T, 0, BP_TAG_REQUEST, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (first == STOP)
            return;
        bp_ball balls[CHUNK];
        size_t count = read_local(local, first, balls);
        MPI_Send(balls, (int)(count * sizeof *balls), MPI_BYTE, 0, BP_TAG_BALLS, MPI_COMM_WORLD);
    }
}

static void fetch_chunk(const merger *merge, cursor *from)
{
    if (from->rank == 0) {
        from->count = read_local(merge->local, from->fetched, from->balls);
    } else {
        MPI_Status received;
        int bytes = 0;
        MPI_Sendrecv(&from->fetched, 1, MPI_UINT64_T, from->rank, BP_TAG_REQUEST, from->balls, sizeof from->balls,
                     MPI_BYTE, from->rank, BP_TAG_BALLS, MPI_COMM_WORLD, &received);
        MPI_Get_count(&received, MPI_BYTE, &bytes);
        from->count = (size_t)bytes / sizeof *from->balls;
    }
    from->fetched += from->count;
    from->next = 0;
}

// A rank that has no balls left gives BP_NO_BALL, which is above every id.
static uint64_t next_id(const cursor *from)
{
    return from->next < from->count ? from->balls[from->next].id : BP_NO_BALL;
}

static void sift_down(const merger *merge, int index)
{
    cursor **heap = merge->heap;
    cursor *moving = heap[index];
    for (int child = 2 * index + 1; child < merge->ranks; index = child, child = 2 * index + 1) {
        child += child + 1 < merge->ranks && next_id(heap[child + 1]) < next_id(heap[child]);
        if (next_id(moving) <= next_id(heap[child]))
            break;
        heap[index] = heap[child];
    }
    heap[index] = moving;
}

// Fetches every rank's first chunk, and builds the heap.
static void restart(merger *merge)
{
    for (int rank = merge->ranks - 1; rank >= 0; rank--) {
        cursor *from = merge->heap[rank] = &merge->cursors[rank];
        from->rank = rank;
        from->fetched = 0;
        fetch_chunk(merge, from);
        sift_down(merge, rank);
    }
}

// The merged frame's `read`. Writers read in order, so `first` is either 0 or where the last read ended.
static bp_status read_merged(void *source, size_t first, size_t count, bp_ball *balls)
{
    merger *merge = source;
    if (first == 0)
        restart(merge);
    for (size_t i = 0; i < count; i++) {
        cursor *lowest = merge->heap[0];
        balls[i] = lowest->balls[lowest->next++];
        if (lowest->next == lowest->count)
            fetch_chunk(merge, lowest);
        sift_down(merge, 0);
    }
    return BP_OK;
}

// Returns a copy of a rank's frame whose count and `extras` (the ranges of ids and types) cover the balls of all ranks.
// Every rank must call it.
static bp_frame describe_whole(const bp_frame *local)
{
    const bp_frame_extras *extras = &local->extras;
    // A minimum is found as the maximum of the bitwise complements, so that one reduction serves for all four values. A
    // rank without balls passes INT64_MIN, which cannot win.
    int64_t maxima[] = {local->count ? ~(int64_t)extras->lowest_id : INT64_MIN,
                        local->count ? ~(int64_t)extras->lowest_type : INT64_MIN, extras->highest_type,
                        (int64_t)extras->coloured};
    MPI_Allreduce(MPI_IN_PLACE, maxima, sizeof maxima / sizeof *maxima, MPI_INT64_T, MPI_MAX, MPI_COMM_WORLD);
    bp_frame whole = *local;
    whole.count = (size_t)bp_comm_sum_of(bp_job_comm(), (int64_t)local->count);
    if (whole.count > 0)
        whole.extras = (bp_frame_extras){(uint64_t)~maxima[0], (uint32_t)~maxima[1], (uint32_t)maxima[2],
                                         (uint32_t)maxima[3], extras->unwrapped};
    return whole;
}

// On the first rank: calls `use` on the merged frame, and then tells the other ranks to stop.
static bp_status use_merged(const bp_frame *local, bp_frame whole, bp_frame_callback *use, void *context)
{
    int ranks = bp_job_size();
    merger merge = {local, ranks, calloc((size_t)ranks, sizeof(cursor)), calloc((size_t)ranks, sizeof(cursor *))};
    whole.read = read_merged;
    whole.source = &merge;
    bp_status status = merge.cursors && merge.heap
                           ? use(&whole, context)
                           : bp_error_set(BP_ERROR_MEMORY, "out of memory gathering balls from %d ranks", ranks);
    free(merge.cursors);
    free(merge.heap);
    for (int rank = 1; rank < ranks; rank++)
        MPI_Send(&STOP, 1, MPI_UINT64_T, rank, BP_TAG_REQUEST, MPI_COMM_WORLD);
    return status;
}

bp_status bp_merge_frames(const bp_frame *local, bp_frame_callback *use, void *context)
{
    // The first read may allocate, so it is made here, where the ranks can still agree on a failure.
    bp_ball unused[CHUNK];
    bp_status status = bp_job_agree(local->read(local->source, 0, chunk_size(local, 0), unused));
    if (status != BP_OK)
        return status;
    bp_frame whole = describe_whole(local);
    if (bp_job_is_first())
        status = use_merged(local, whole, use, context);
    else
        serve_requests(local);
    return bp_job_agree(status);
}
