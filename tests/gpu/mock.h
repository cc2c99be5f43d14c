// A libOpenCL.so.1 that hands every call to the real one, counts some, and fails when it is told to. A test steers it
// through this struct, and a command's test through BALLPIT_MOCK, a list of words: see mock.c.
#ifndef BP_TESTS_GPU_MOCK_H
#define BP_TESTS_GPU_MOCK_H

#include <dlfcn.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct mock_state {
    long orders;     // launches, reads, writes, copies and fills so far
    long lost_at;    // from this order on, all fail; 0 for never
    long buffers;    // made so far
    long refused_at; // from this buffer on, all are refused; 0 for never
    int refusal;     // the error with which they are refused,
    bool lazy;       // and whether that comes only when they are first filled
    long live;       // buffers that have not been released
    long launches, waits;
    size_t bytes_read;
} mock_state;

static inline mock_state *mock_find(void)
{
    return dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), "mock");
}

#endif
