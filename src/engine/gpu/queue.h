// One world's OpenCL command queue, with its kernels and its buffers on the device.
//
// Commands (launches, fills, copies, writes and reads) run in the order in which they were enqueued, and most functions
// here return without waiting for them. Errors are sticky: the first one stays in `error`, and later commands are
// skipped. A caller therefore enqueues a series of commands, waits, and checks `error` once.
#ifndef BP_ENGINE_GPU_QUEUE_H
#define BP_ENGINE_GPU_QUEUE_H

#include "engine/gpu/layout.h"
#include "engine/gpu/opencl.h"

typedef enum bp_gpu_kernel {
#define BP_GPU_KERNEL_NUMBER(name) BP_KERNEL_##name,
    BP_GPU_KERNELS(BP_GPU_KERNEL_NUMBER) BP_KERNEL_COUNT
} bp_gpu_kernel;

typedef struct bp_gpu_buffer {
    cl_mem handle; // NULL while the buffer is empty
    size_t bytes;
} bp_gpu_buffer;

typedef struct bp_gpu_queue {
    const bp_opencl_device *device;
    cl_command_queue handle;
    cl_int error;

    // The arguments of every kernel, in order.
    bp_gpu_params params;
    struct {
        bp_gpu_buffer current; // one word for each ball, or one for all
        bp_gpu_buffer scratch; // a sort writes here, and then the two buffers are swapped
        bp_gpu_buffer backup;  // a copy from the start of a substep that may be repeated; not a kernel argument
    } columns[BP_GPU_COLUMNS];
#define BP_GPU_BUFFER_MEMBER(type, name) bp_gpu_buffer name;
    BP_GPU_BUFFERS(BP_GPU_BUFFER_MEMBER)

    cl_kernel kernels[BP_KERNEL_COUNT];
    bool arguments_set[BP_KERNEL_COUNT]; // true until a buffer changes, once the kernel has its buffer arguments
    size_t bytes, peak_bytes;            // in all the buffers together
    uint64_t allocations;
} bp_gpu_queue;

// The device must have been opened. The queue must be destroyed even if creating it failed.
bp_status bp_gpu_queue_create(bp_gpu_queue *queue, const bp_opencl_device *device);
void bp_gpu_queue_destroy(bp_gpu_queue *queue);

// Waits for the queue, frees every buffer and clears `error`.
void bp_gpu_queue_reset(bp_gpu_queue *queue);

// Makes a buffer at least `bytes` long. A buffer that must grow loses its contents and is filled with zeros, after a
// wait for the queue. If the device is out of memory, this leaves the buffer empty, sets the error message and returns
// false, and the queue is still usable. Any other failure sets `error`, but still returns true.
bool bp_gpu_queue_reserve(bp_gpu_queue *queue, bp_gpu_buffer *buffer, size_t bytes);

// Exchanges two buffers for the commands that are enqueued from now on.
void bp_gpu_queue_swap(bp_gpu_queue *queue, bp_gpu_buffer *one, bp_gpu_buffer *other);

// Offsets are in bytes. The host memory of a write must not change until the next wait.
void bp_gpu_queue_fill(bp_gpu_queue *queue, const bp_gpu_buffer *buffer, size_t offset, size_t bytes, uint32_t word);
void bp_gpu_queue_copy(bp_gpu_queue *queue, const bp_gpu_buffer *to, const bp_gpu_buffer *from, size_t bytes);
void bp_gpu_queue_write(bp_gpu_queue *queue, const bp_gpu_buffer *to, size_t offset, const void *from, size_t bytes);

// Enqueues a kernel with this many work groups, and with a copy of `params` as it is now.
void bp_gpu_queue_launch(bp_gpu_queue *queue, bp_gpu_kernel kernel, size_t groups);

// Returns how many work groups to launch for a loop over `elements`. Each work item (GPU thread) gets one element until
// the device is full, and then up to eight. Such a loop is correct with any number of groups, so `elements` may be an
// estimate.
size_t bp_gpu_queue_groups(const bp_gpu_queue *queue, size_t elements);

// Both of these wait until every command so far has finished.
void bp_gpu_queue_read(bp_gpu_queue *queue, const bp_gpu_buffer *from, void *to, size_t bytes);
void bp_gpu_queue_finish(bp_gpu_queue *queue);

#endif
