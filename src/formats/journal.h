// A journal is an output that grows through a run, one entry at a time: a log's rows, or a trajectory's frames. It may
// hold days of work, so no complete entry is ever thrown away. A new journal is written to a "draft", a temporary file
// that gets the real name when it is closed (base/atomic_file.h). A resumed journal is appended to in place, under its
// own name or as a draft.
//
// Any contents of a.csv that a run would otherwise destroy are moved to a "kept file": a.kept-1.csv, a.kept-2.csv and
// so on. Runs repeat bit for bit, so a job that is killed and requeued writes the same bytes again that were kept from
// its last attempt. A kept file is therefore deleted once another file contains all its bytes, and never otherwise.
//
// These functions fail with IO, or with ARGUMENT for a path that cannot be used.
#ifndef BP_FORMATS_JOURNAL_H
#define BP_FORMATS_JOURNAL_H

#include "base/atomic_file.h"

// The end of an entry. A file has "reached" a position if it is at least that long and has that checksum there.
typedef struct bp_journal_position {
    uint64_t entries, length; // the number of entries, and of bytes, up to that end
    uint64_t checksum;        // the CRC-32 of the last 4,096 of those bytes, by which the file is recognised later
} bp_journal_position;

// A zeroed journal is closed.
typedef struct bp_journal {
    bp_atomic_file output;
    bp_journal_position committed; // the end of the last committed entry
    bool resumed;                  // an earlier run's file is being continued
    bool unmodified;               // that file has not yet been changed
    bool pruning;                  // kept files are to be deleted once the journal contains them
    uint64_t pruned_length;        // the journal's length when it was last compared with them
    char kept_draft[BP_PATH_SIZE]; // the kept file that a killed run's draft was renamed to, or empty
    char kept_tail[BP_PATH_SIZE];  // the kept file that holds what bp_journal_truncate removed, or empty
} bp_journal;

// The printf format of a note about a killed run's draft. Its arguments are the journal's path and the kept file's.
#define BP_JOURNAL_DRAFT_NOTE "an unfinished run left a draft of %s, which is now %s"

// Starts a new journal. A draft that a killed run left becomes a kept file.
bp_status bp_journal_open(bp_journal *journal, const char *path);

// Opens the file or the draft that reached `position`, and changes nothing yet. If there is neither, it starts a new
// journal, which is then not `resumed`.
bp_status bp_journal_resume(bp_journal *journal, const char *path, bp_journal_position position);

// Truncates a resumed file to its position, and moves the rest to a kept file. With `has_header`, the kept file starts
// with a copy of the first line. Call it before writing.
bp_status bp_journal_truncate(bp_journal *journal, bool has_header);

// Discards the entries after an earlier position.
bp_status bp_journal_roll_back(bp_journal *journal, bp_journal_position position);

// Ends the entry that has just been written to output.file.
bp_status bp_journal_commit(bp_journal *journal);

// Waits until the committed entries are on the disk.
bp_status bp_journal_sync(bp_journal *journal);

// Closes the journal. `status` says how the writing went, and is returned unless closing fails. After a failure the
// committed entries are preserved, and the message says where. They stay in the draft if they would otherwise replace
// an older file.
bp_status bp_journal_finish(bp_journal *journal, bp_status status);

// Closes the journal of a run that has failed, without replacing any older file. Returns true if its entries are
// therefore left in output.draft.
bool bp_journal_abandon(bp_journal *journal);

// If the file at `path` reached `position`, turns it into a kept file, whose name goes to `kept`.
bp_status bp_journal_keep_existing(const char *path, bp_journal_position position, char kept[BP_PATH_SIZE]);

// Compares the new kept file `kept` with the older kept files of `target`, which is the output's path with its links
// followed. Of any two, one that the other contains is deleted. If the new file is deleted, `kept` becomes the name of
// the file that contains it.
void bp_journal_merge_kept(const char *target, char kept[BP_PATH_SIZE]);

#endif
