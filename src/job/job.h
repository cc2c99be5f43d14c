// The processes that carry out one command together: a job of one, until ballpit-mpi says otherwise. All of them run
// the same code, and stay in step by two rules. Only the first touches a stream or writes a text file. And whatever may
// differ between them, a failure, a signal or a clock, passes through here before anything depends on it.
//
// A call marked "together" must be made by every rank, and gives all the same answer.
#ifndef BP_JOB_JOB_H
#define BP_JOB_JOB_H

#include "base/atomic_file.h"
#include "base/comm.h"

#include <stdbool.h>

struct bp_frame;
typedef bp_status bp_frame_user(const struct bp_frame *frame, void *context);

// What one rank has sent to its neighbours, and the sums and maxima over all ranks that it has joined in.
typedef struct bp_traffic {
    double bytes, messages, reductions;
} bp_traffic;

// Each function is that of the bp_job_ call of its name. None is called in a job of one.
typedef struct bp_job {
    bp_comm comm;
    uint64_t memory;
    const bp_traffic *traffic;
    bp_status (*agree)(bp_status status);
    bp_status (*load)(bp_world **world, const char *path);
    bp_status (*check_save)(const char *path);
    bp_status (*save)(const bp_world *world, const char *path);
    bp_status (*merge)(const struct bp_frame *own, bp_frame_user *use, void *context);
} bp_job;

// Before any other call, and once. `job` must last.
void bp_job_enlist(const bp_job *job);
bool bp_job_is_enlisted(void);

int bp_job_rank(void);
int bp_job_size(void);

// NULL in a job of one.
const bp_comm *bp_job_comm(void);

static inline bool bp_job_is_first(void)
{
    return bp_job_rank() == 0;
}

// Of `count` things dealt out evenly and in order, this rank has those from `first` up to `last`.
typedef struct bp_portion {
    uint64_t first, last;
} bp_portion;

bp_portion bp_job_portion(uint64_t count);

// The balls to make room for, of `count` in all, so that the usual comings and goings of a slab copy nothing.
size_t bp_job_room(uint64_t count);

// The rank that an id falls to while there are no slabs yet. Any set of ids is spread about evenly.
int bp_job_keeper(uint64_t id);

// The bytes that all ranks could fill with equal shares. It is the same on all.
uint64_t bp_job_memory(void);

// Together. If any rank has failed, all get the status and the message of the first that did.
bp_status bp_job_agree(bp_status status);

// Together. The largest of the ranks' values.
double bp_job_most(double value);

// Together. Makes one world of the ranks' shares, given how the making of each went. A failure destroys them all.
bp_status bp_job_join(bp_world **world, bp_status status);

// Together. As bp_atomic_file_open on the first rank. What the others write is thrown away.
bp_status bp_job_open(bp_atomic_file *output, const char *path);

// Together. As bp_world_load, but each rank gets a share that is yet to be joined.
bp_status bp_job_load(bp_world **world, const char *path);

// Together. Whether a checkpoint of so many bytes could be written there now, and bp_world_save for a joined world.
bp_status bp_job_check_save(const char *path, uint64_t bytes);
bp_status bp_job_save(const bp_world *world, const char *path);

// Together. Each rank brings the frame of its own balls, and the first calls `use` on the frame of all.
bp_status bp_job_merge(const struct bp_frame *own, bp_frame_user *use, void *context);

// This rank's traffic so far.
bp_traffic bp_job_traffic(void);

// Together. The busiest rank's traffic per step since `start`: NaN without steps, or if no job was enlisted.
bp_traffic bp_job_traffic_per_step(bp_traffic start, uint64_t steps);

#endif
