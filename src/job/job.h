// The job is the set of processes, or ranks, that carry out one command. It is this process alone, unless ballpit-mpi
// installs another. All ranks run the same code, and two rules keep them in step:
//   - only the first rank prints, or writes a text file;
//   - whatever may differ between ranks (a failure, a signal, a clock) goes through a collective call before any
//     decision depends on it.
// A collective call must be made by every rank, and gives all of them the same result. With one rank it costs nothing.
//
// Scenes and formats know nothing of the job. They are handed a bp_part, and each rank gets a world with its own share
// of the balls. bp_job_join then makes one world of the shares.
#ifndef BP_JOB_JOB_H
#define BP_JOB_JOB_H

#include "base/comm.h"
#include "base/part.h"

struct bp_frame; // see formats/frame.h

// What one rank has sent to its two neighbours, and the number of reductions (sums and maxima) that it took part in.
typedef struct bp_traffic {
    double bytes, messages, reductions;
} bp_traffic;

// What src/mpi supplies. Each function is the bp_job_ call of the same name, and is used only with two ranks or more.
typedef struct bp_job {
    bp_comm comm;
    uint64_t memory;           // the bytes that all ranks together may fill, in equal shares
    const bp_traffic *traffic; // this rank's running totals
    bp_status (*agree)(bp_status status);
    bp_status (*load)(bp_world **world, const char *path);
    bp_status (*check_save)(const char *path);
    bp_status (*save)(const bp_world *world, const char *path);
    bp_status (*merge)(const struct bp_frame *own, bp_status (*use)(const struct bp_frame *, void *), void *context);
} bp_job;

// Makes `job`, which must outlive the command, the job of this process. Call it once, before anything else here.
void bp_job_install(const bp_job *job);

// Whether a job was installed, even one of a single rank.
bool bp_job_uses_mpi(void);

// Returns the number of ranks.
int bp_job_size(void);

bool bp_job_is_first(void);

// Returns the ranks' communicator, or NULL if there is only one rank.
const bp_comm *bp_job_comm(void);

// Returns this rank's traffic so far, or NaNs without MPI.
bp_traffic bp_job_traffic(void);

// Returns this rank's mean traffic per step since it had the totals `start`. NaNs without MPI, or for 0 steps.
bp_traffic bp_job_traffic_per_step(bp_traffic start, uint64_t steps);

// Returns this rank's part of a task. After a call that was given the part, and that may have made sums with it, the
// next collective call must be bp_job_agree_on_part or bp_job_join.
bp_part bp_job_part(void);

// ---- Collective calls -----------------------------------------------------------------------------------------------

// Returns BP_OK if every rank passes BP_OK. Otherwise all get the status and the message of the lowest that failed.
bp_status bp_job_agree(bp_status status);

// Evaluates a call that returns a status on the first rank alone, and agrees on the result.
#define BP_JOB_ON_FIRST(call) bp_job_agree(bp_job_is_first() ? (call) : BP_OK)

// Returns whether any rank passes true.
bool bp_job_any(bool value);

// bp_job_agree for the status of work on bp_job_part. A rank that stopped only because another had failed is not
// counted as failing.
bp_status bp_job_agree_on_part(bp_status status);

// Calls bp_job_agree_on_part, and then makes one world of the ranks' shares. After a failure the shares are destroyed,
// and *world is NULL.
bp_status bp_job_join(bp_world **world, bp_status status);

// Checks that every rank can read an input for itself: the path must name a regular file, of one size on all ranks.
// With one rank any path will do. Errors: IO.
bp_status bp_job_check_input(const char *path);

// As bp_world_load, but each rank gets a share of the balls, which is still to be joined.
bp_status bp_job_load(bp_world **world, const char *path);

// Checks that a checkpoint of this many balls could be saved at the path now. Errors: IO, ARGUMENT.
bp_status bp_job_check_save(const char *path, size_t balls);

// As bp_world_save, for a joined world.
bp_status bp_job_save(const bp_world *world, const char *path);

// Each rank passes the frame of its own balls, and the first rank calls `use` on a frame of all the balls.
bp_status bp_job_merge(const struct bp_frame *own, bp_status (*use)(const struct bp_frame *frame, void *context),
                       void *context);

#endif
