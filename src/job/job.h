// The job is the set of processes, or ranks in the words of MPI, that carry out one command. It is this process alone,
// unless the program ballpit-mpi installs a job of several. All ranks run the same code, and two rules keep them in
// step:
//   - only the first rank prints, or writes a text file;
//   - whatever may differ between ranks (a failure, a signal, a clock) goes through a collective call before any
//     decision depends on it.
// A collective call must be made by every rank, and gives all of them the same status or answer. With one rank it costs
// nothing.
//
// Scenes and formats know nothing of the job. They are handed a bp_part (one rank's share of a task; see base/part.h),
// and each rank gets a world with its own share of the balls. bp_job_join then makes one world of the shares.
#ifndef BP_JOB_JOB_H
#define BP_JOB_JOB_H

#include "base/comm.h"
#include "base/part.h"

struct bp_frame; // see formats/frame.h

// The bytes and messages that one rank has sent to its two neighbours, and the number of reductions (sums and maxima)
// that it took part in.
typedef struct bp_traffic {
    double bytes, messages, reductions;
} bp_traffic;

// What src/mpi supplies. Each function serves the bp_job_ call of the same name, and is used only with several ranks.
typedef struct bp_job {
    bp_comm comm;
    uint64_t memory;           // the bytes that all ranks together may fill, in equal shares
    const bp_traffic *traffic; // this rank's running totals
    bp_status (*agree)(bp_status status);
    bp_status (*load)(bp_world **world, const char *path);
    bp_status (*check_save)(const char *path);
    bp_status (*save)(const bp_world *world, const char *path);
    bp_status (*merge)(const struct bp_frame *local, bp_status (*use)(const struct bp_frame *, void *), void *context);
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

// Returns this rank's mean traffic per step since it had the totals `start`. The members are NaN without MPI, or if
// `steps` is 0.
bp_traffic bp_job_traffic_per_step(bp_traffic start, uint64_t steps);

// Returns this rank's part of a task. Once the part has been passed to a function that may call bp_part_sum, the next
// collective call must be bp_job_agree_on_part or bp_job_join.
bp_part bp_job_part(void);

// ---- Collective calls -----------------------------------------------------------------------------------------------

// Returns BP_OK if every rank passes BP_OK. Otherwise all get the status and message of the lowest failed rank.
bp_status bp_job_agree(bp_status status);

// Evaluates `call`, which returns a status, on the first rank alone, and gives every rank that status.
#define BP_JOB_ON_FIRST(call) bp_job_agree(bp_job_is_first() ? (call) : BP_OK)

// Returns whether any rank passes true.
bool bp_job_any(bool value);

// As bp_job_agree, for the status of work that was given bp_job_part(). A rank that stopped only because another had
// failed is not counted as failing.
bp_status bp_job_agree_on_part(bp_status status);

// Calls bp_job_agree_on_part, and then makes one world of the ranks' shares. After a failure the shares are destroyed,
// and *world is NULL.
bp_status bp_job_join(bp_world **world, bp_status status);

// Checks that every rank can read an input for itself: the path must name a regular file, of the same size on all
// ranks. With one rank any path will do. Errors: IO.
bp_status bp_job_check_input(const char *path);

// As bp_world_load, but each rank gets a share of the balls, and the caller must then join the shares.
bp_status bp_job_load(bp_world **world, const char *path);

// Checks that a checkpoint of this many balls could be saved at the path now. Errors: IO, ARGUMENT.
bp_status bp_job_check_save(const char *path, size_t balls);

// As bp_world_save, for a joined world.
bp_status bp_job_save(const bp_world *world, const char *path);

// Each rank passes a frame (formats/frame.h) of the balls that it holds, and the first rank calls `use` on a frame of
// all the balls.
bp_status bp_job_merge(const struct bp_frame *local, bp_status (*use)(const struct bp_frame *frame, void *context),
                       void *context);

#endif
