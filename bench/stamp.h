// The machine and the build that a timing came from.
#ifndef BP_BENCH_STAMP_H
#define BP_BENCH_STAMP_H

#include <stddef.h>

typedef struct bp_stamp {
    char processor[128];
    int processors; // that this process may use
    double memory;  // in bytes
    char system[160];
    const char *version, *compiler, *build;
    const char *renderer; // the caller's to set, if frames were drawn
} bp_stamp;

bp_stamp bp_stamp_take(void);

// One line, without its newline.
void bp_stamp_describe(const bp_stamp *stamp, char *text, size_t size);

#endif
