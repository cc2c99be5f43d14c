// Every rank has its own balls in order of id. The first holds one chunk from each, keeps them in a heap by their next
// id, and asks for another whenever one runs out. The others only answer, until they are told that the writer is done,
// so it may stop early or start again without their knowing why.
#include "mpi/merge.h"

#include "base/error.h"
#include "formats/frame.h"
#include "mpi/wire.h"

#include <mpi.h>
#include <stdlib.h>

enum { CHUNK = 512 };

static const uint64_t DONE = UINT64_MAX; // in place of a request

typedef struct stream {
    int rank;
    uint64_t fetched;
    size_t next, count;
    bp_ball balls[CHUNK];
} stream;

typedef struct merger {
    const bp_frame *own;
    stream *streams; // by rank
    stream **heap;
} merger;

// Only the first reading can fail for want of memory, and bp_merge_frames has tried that.
static size_t read_own(const bp_frame *own, uint64_t first, bp_ball *balls)
{
    size_t count = own->count - first < CHUNK ? own->count - first : CHUNK;
    if (own->read(own->source, first, count, balls) != BP_OK)
        bp_wire_abandon(bp_error_message());
    return count;
}

static void serve(const bp_frame *own)
{
    for (;;) {
        uint64_t first = DONE;
        MPI_Recv(&first, 1, MPI_UINT64_T, 0, BP_TAG_REQUEST, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (first == DONE)
            return;
        bp_ball balls[CHUNK];
        size_t count = read_own(own, first, balls);
        MPI_Send(balls, (int)(count * sizeof *balls), MPI_BYTE, 0, BP_TAG_BALLS, MPI_COMM_WORLD);
    }
}

static void fetch(const merger *all, stream *from)
{
    if (from->rank == 0) {
        from->count = read_own(all->own, from->fetched, from->balls);
    } else {
        MPI_Status outcome;
        int bytes = 0;
        MPI_Sendrecv(&from->fetched, 1, MPI_UINT64_T, from->rank, BP_TAG_REQUEST, from->balls, sizeof from->balls,
                     MPI_BYTE, from->rank, BP_TAG_BALLS, MPI_COMM_WORLD, &outcome);
        MPI_Get_count(&outcome, MPI_BYTE, &bytes);
        from->count = (size_t)bytes / sizeof *from->balls;
    }
    from->fetched += from->count;
    from->next = 0;
}

static uint64_t next_id(const stream *from)
{
    return from->next < from->count ? from->balls[from->next].id : BP_NO_BALL;
}

static void sift_down(stream **heap, int place)
{
    int size = bp_job_size();
    stream *sinking = heap[place];
    for (int child = 2 * place + 1; child < size; place = child, child = 2 * place + 1) {
        child += child + 1 < size && next_id(heap[child + 1]) < next_id(heap[child]);
        if (next_id(sinking) <= next_id(heap[child]))
            break;
        heap[place] = heap[child];
    }
    heap[place] = sinking;
}

static void start_over(merger *all)
{
    for (int rank = bp_job_size() - 1; rank >= 0; rank--) {
        stream *from = all->heap[rank] = &all->streams[rank];
        from->rank = rank;
        from->fetched = 0;
        fetch(all, from);
        sift_down(all->heap, rank);
    }
}

static bp_status read_merged(void *source, size_t first, size_t count, bp_ball *balls)
{
    merger *all = source;
    if (first == 0)
        start_over(all);
    for (size_t i = 0; i < count; i++) {
        stream *lowest = all->heap[0];
        balls[i] = lowest->balls[lowest->next++];
        if (lowest->next == lowest->count)
            fetch(all, lowest);
        sift_down(all->heap, 0);
    }
    return BP_OK;
}

// All but the balls themselves.
static bp_frame describe_all(const bp_frame *own)
{
    const bp_frame_extras *extras = &own->extras;
    // A least value is found as the greatest complement, to which a rank with no balls adds nothing.
    int64_t most[] = {own->count ? ~(int64_t)extras->lowest_id : INT64_MIN,
                      own->count ? ~(int64_t)extras->lowest_type : INT64_MIN, extras->highest_type,
                      (int64_t)extras->coloured};
    MPI_Allreduce(MPI_IN_PLACE, most, sizeof most / sizeof *most, MPI_INT64_T, MPI_MAX, MPI_COMM_WORLD);
    bp_frame all = *own;
    all.count = (size_t)bp_comm_total(bp_job_comm(), (int64_t)own->count);
    if (all.count > 0)
        all.extras = (bp_frame_extras){(uint64_t)~most[0], (uint32_t)~most[1], (uint32_t)most[2], (uint32_t)most[3],
                                       extras->unwrapped};
    return all;
}

static bp_status lead(const bp_frame *own, bp_frame *frame, bp_frame_user *use, void *context)
{
    size_t ranks = (size_t)bp_job_size();
    merger all = {own, calloc(ranks, sizeof(stream)), calloc(ranks, sizeof(stream *))};
    frame->read = read_merged;
    frame->source = &all;
    bp_status status = all.streams && all.heap
                           ? use(frame, context)
                           : bp_error_set(BP_ERROR_MEMORY, "out of memory gathering balls from %zu ranks", ranks);
    frame->source = NULL;
    free(all.streams);
    free(all.heap);
    for (int rank = 1; rank < bp_job_size(); rank++)
        MPI_Send(&DONE, 1, MPI_UINT64_T, rank, BP_TAG_REQUEST, MPI_COMM_WORLD);
    return status;
}

bp_status bp_merge_frames(const bp_frame *own, bp_frame_user *use, void *context)
{
    bp_ball trial[CHUNK];
    bp_status status = bp_job_agree(own->read(own->source, 0, own->count < CHUNK ? own->count : CHUNK, trial));
    if (status != BP_OK)
        return status;
    bp_frame frame = describe_all(own);
    if (bp_job_is_first())
        status = lead(own, &frame, use, context);
    else
        serve(own);
    return bp_job_agree(status);
}
