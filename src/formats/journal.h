// A journal is a file that grows through a run, one entry at a time: a log's rows, or a trajectory's frames. It may
// hold days of work, so no whole entry is ever thrown away. A new journal is a draft (base/atomic_file.h) until it is
// finished. A resumed journal is appended to in place, whether that is under its own name or still as a draft.
#ifndef BP_FORMATS_JOURNAL_H
#define BP_FORMATS_JOURNAL_H

#include "base/atomic_file.h"

// The end of an entry.
typedef struct bp_journal_position {
    uint64_t entries, length;
    uint64_t checksum; // of the last few thousand bytes, by which the file is known again
} bp_journal_position;

// Zeroed, it is closed.
typedef struct bp_journal {
    bp_atomic_file output;
    bp_journal_position whole;
    bool resumed;
    bool untouched;           // since it was resumed
    bool pruning;             // kept files are to go once it holds what they do
    uint64_t pruned;          // its length when they were last held against it
    char spare[BP_PATH_SIZE]; // the new name of a killed run's draft that was in the way, or empty
    char cut[BP_PATH_SIZE];   // the kept file that got what was cut off it, or empty
} bp_journal;

// What the user is told of a spare, given the file's name and the spare's.
#define BP_JOURNAL_DRAFT_NOTE "an unfinished run left a draft of %s, which is now %s"

// All of these fail with IO, or with ARGUMENT for a name that will not do.

bp_status bp_journal_open(bp_journal *journal, const char *path);

// Finds the file or the draft that reached `position`, and changes nothing yet. If there is no file it opens a new one,
// which is then not `resumed`.
bp_status bp_journal_resume(bp_journal *journal, const char *path, bp_journal_position position);

// Moves what a resumed file holds after its position to a kept file, under the first line if the file is `headed`. Call
// it before writing.
bp_status bp_journal_cut(bp_journal *journal, bool headed);

// Takes back the entries after an earlier position.
bp_status bp_journal_take_back(bp_journal *journal, bp_journal_position position);

// If there is a file that reached `position`, this makes it a kept file, and puts that name in `kept`.
bp_status bp_journal_set_aside(const char *path, bp_journal_position position, char kept[BP_PATH_SIZE]);

// Ends the entry that has just been written to output.file.
bp_status bp_journal_commit(bp_journal *journal);

// Waits until the whole entries are on the disk.
bp_status bp_journal_sync(bp_journal *journal);

// Closes the file, given how the writing went, and returns that. After a failure the whole entries are kept, as a draft
// if they would replace an older file, and the message says where.
bp_status bp_journal_finish(bp_journal *journal, bp_status status);

// Closes the file of a run that has failed, so that it replaces no older one. True if its entries are therefore left in
// output.draft.
bool bp_journal_abandon(bp_journal *journal);

#endif
