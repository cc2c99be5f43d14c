// The mock is a libOpenCL.so.1 that forwards every call to the real library, counts some of them, and fails on request.
// A test in the same process controls it through this struct. mock.c lists the options for a test that runs a program.
#ifndef BP_TESTS_GPU_MOCK_H
#define BP_TESTS_GPU_MOCK_H

#include <dlfcn.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct mock_state {
    long commands;   // the launches, reads, writes, copies and fills so far
    long lost_at;    // every command from this number on fails, as on a lost device; 0 for never
    long buffers;    // the buffers asked for so far
    long refused_at; // every buffer from this number on is refused; 0 for never
    int refusal;     // the OpenCL error for a refused buffer
    bool lazy;       // that error comes only when the buffer is first filled
    long live;       // the buffers that have not been released
    long launches;
    long waits; // blocking transfers and calls of clFinish
    size_t bytes_read;
} mock_state;

// Returns the state of the mock, which LD_LIBRARY_PATH must put before the real library.
static inline mock_state *mock_find(void)
{
    return dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), "mock");
}

#endif
