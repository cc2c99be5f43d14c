// One world's buffers and kernels on a device, and the queue of what is to be done with them. The first failure sticks:
// every call after it does nothing, so a caller gives a run of orders and looks at `error` once, after the wait.
#ifndef BP_ENGINE_GPU_QUEUE_H
#define BP_ENGINE_GPU_QUEUE_H

#include "engine/gpu/layout.h"
#include "engine/gpu/opencl.h"

typedef enum bp_gpu_kernel {
#define BP_GPU_KERNEL_NUMBER(name) BP_KERNEL_##name,
    BP_GPU_KERNELS(BP_GPU_KERNEL_NUMBER) BP_KERNEL_COUNT
} bp_gpu_kernel;

typedef struct bp_buffer {
    cl_mem handle;
    size_t bytes;
} bp_buffer;

typedef struct bp_gpu_queue {
    const bp_opencl_device *device;
    cl_command_queue handle;
    cl_int error;

    // The kernels' arguments, in their order.
    bp_gpu_frame frame;
    struct {
        bp_buffer now, spare;
        bp_buffer kept; // as the substep began, if it may have to be taken again. This is no argument.
    } columns[BP_GPU_COLUMNS];
#define BP_GPU_BUFFER_MEMBER(type, name) bp_buffer name;
    BP_GPU_BUFFERS(BP_GPU_BUFFER_MEMBER)

    cl_kernel kernels[BP_KERNEL_COUNT];
    bool bound[BP_KERNEL_COUNT]; // whether it has been told of the buffers as they are now
    size_t bytes, peak_bytes;
    uint64_t allocations;
} bp_gpu_queue;

bp_status bp_queue_create(bp_gpu_queue *queue, const bp_opencl_device *device);
void bp_queue_destroy(bp_gpu_queue *queue);

// Frees every buffer and forgets the failure, if there was one.
void bp_queue_reset(bp_gpu_queue *queue);

// Makes a buffer at least this large. If it must grow, it is filled with zeros. A lack of room is no failure of the
// queue: the buffer is then empty, and the message says why.
bp_status bp_queue_reserve(bp_gpu_queue *queue, bp_buffer *buffer, size_t bytes);

void bp_queue_swap(bp_gpu_queue *queue, bp_buffer *one, bp_buffer *other);
void bp_queue_fill(bp_gpu_queue *queue, const bp_buffer *buffer, size_t offset, size_t bytes, uint32_t word);
void bp_queue_copy(bp_gpu_queue *queue, const bp_buffer *to, const bp_buffer *from, size_t bytes);

// Launches so many groups with the frame as it is now.
void bp_queue_launch(bp_gpu_queue *queue, bp_gpu_kernel kernel, size_t groups);

// How many groups should share this many items: enough to fill the device, and beyond that several items for each.
size_t bp_queue_groups(const bp_gpu_queue *queue, size_t items);

// `from` must stay as it is until the next wait.
void bp_queue_write(bp_gpu_queue *queue, const bp_buffer *buffer, size_t offset, const void *from, size_t bytes);

// These two wait.
void bp_queue_read(bp_gpu_queue *queue, const bp_buffer *buffer, void *to, size_t bytes);
void bp_queue_finish(bp_gpu_queue *queue);

#endif
