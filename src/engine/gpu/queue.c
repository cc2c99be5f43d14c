// Wraps an OpenCL command queue so that its first error is sticky, and allocates device buffers so that a lack of
// memory can be told from a lost device. queue.h describes each function.
#include "engine/gpu/queue.h"

#include "base/error.h"

#include <string.h>

enum {
    GROUPS_PER_COMPUTE_UNIT = 8, // the device is assumed full with this many work groups on each compute unit
    ELEMENTS_PER_WORK_ITEM = 8   // a full device gets more groups only once each work item has this many elements
};

// A longer fill is split. Some drivers are reported to hang on a fill of 2 GiB, which 268 million balls would need.
static const size_t MAX_FILL_BYTES = (size_t)1 << 30;

_Static_assert((int)BP_COLUMN_COUNT <= (int)BP_GPU_COLUMNS, "every column needs its kernel arguments");
_Static_assert(sizeof(bp_gpu_params) + (2 * BP_GPU_COLUMNS + 20) * sizeof(cl_mem) <= 1024,
               "OpenCL guarantees only 1024 bytes of kernel arguments; this allows for 20 BP_GPU_BUFFERS");

// Calls an OpenCL function and keeps its error code, unless an earlier call has failed.
#define CALL(queue, function, ...)                                                                                     \
    ((queue)->error = (queue)->error ? (queue)->error : (queue)->device->cl->function(__VA_ARGS__))

bp_status bp_gpu_queue_create(bp_gpu_queue *queue, const bp_opencl_device *device)
{
#define NAME(name) #name,
    static const char *const names[] = {BP_GPU_KERNELS(NAME)};
    *queue = (bp_gpu_queue){.device = device};
    queue->handle = device->cl->CreateCommandQueue(device->context, device->id, 0, &queue->error);
    for (int kernel = 0; kernel < BP_KERNEL_COUNT && !queue->error; kernel++)
        queue->kernels[kernel] = device->cl->CreateKernel(device->program, names[kernel], &queue->error);
    return queue->error ? bp_error_set(BP_ERROR_DEVICE, "its driver takes no work (OpenCL error %d)", queue->error)
                        : BP_OK;
}

static void release(bp_gpu_queue *queue, bp_gpu_buffer *buffer)
{
    if (buffer->handle)
        queue->device->cl->ReleaseMemObject(buffer->handle);
    queue->bytes -= buffer->bytes;
    *buffer = (bp_gpu_buffer){0};
    memset(queue->arguments_set, 0, sizeof queue->arguments_set);
}

void bp_gpu_queue_reset(bp_gpu_queue *queue)
{
    if (queue->handle)
        queue->device->cl->Finish(queue->handle);
    for (int id = 0; id < BP_GPU_COLUMNS; id++) {
        release(queue, &queue->columns[id].current);
        release(queue, &queue->columns[id].scratch);
        release(queue, &queue->columns[id].backup);
    }
#define RELEASE(type, name) release(queue, &queue->name);
    BP_GPU_BUFFERS(RELEASE)
    queue->error = CL_SUCCESS;
}

void bp_gpu_queue_destroy(bp_gpu_queue *queue)
{
    bp_gpu_queue_reset(queue);
    for (int kernel = 0; kernel < BP_KERNEL_COUNT && queue->kernels[kernel]; kernel++)
        queue->device->cl->ReleaseKernel(queue->kernels[kernel]);
    if (queue->handle)
        queue->device->cl->ReleaseCommandQueue(queue->handle);
}

// Sets the error message, and returns false.
static bool out_of_memory(const bp_gpu_queue *queue, const char *why, size_t bytes, uint64_t limit)
{
    bp_error_set(BP_ERROR_DEVICE, "%s has too little memory for %u balls: %s %.3g GB, of %.3g GB",
                 queue->device->info.name, queue->params.ball_count, why, (double)bytes / 1e9, (double)limit / 1e9);
    return false;
}

static bool may_mean_out_of_memory(cl_int error)
{
    return error == CL_MEM_OBJECT_ALLOCATION_FAILURE || error == CL_OUT_OF_HOST_MEMORY ||
           error == CL_OUT_OF_RESOURCES || error == CL_INVALID_BUFFER_SIZE;
}

bool bp_gpu_queue_reserve(bp_gpu_queue *queue, bp_gpu_buffer *buffer, size_t bytes)
{
    const bp_opencl_device *device = queue->device;
    if (bytes <= buffer->bytes)
        return true;
    bp_gpu_queue_finish(queue); // Otherwise an earlier command's failure could look like a lack of memory.
    if (queue->error)
        return true;
    release(queue, buffer);
    size_t total = queue->bytes + bytes;
    if (bytes > device->max_buffer_bytes)
        return out_of_memory(queue, "its largest buffer would need", bytes, device->max_buffer_bytes);
    if (total > device->info.memory)
        return out_of_memory(queue, "they need at least", total, device->info.memory);

    buffer->handle = device->cl->CreateBuffer(device->context, CL_MEM_READ_WRITE, bytes, NULL, &queue->error);
    buffer->bytes = bytes;
    queue->bytes = total;
    bp_gpu_queue_fill(queue, buffer, 0, bytes, 0); // A driver may allocate the memory only on first use.
    bp_gpu_queue_finish(queue);
    if (may_mean_out_of_memory(queue->error)) {
        // A lost device can also say CL_OUT_OF_RESOURCES, but it goes on failing after the buffer is released.
        release(queue, buffer);
        queue->error = CL_SUCCESS;
        bp_gpu_queue_finish(queue);
        return queue->error ? true : out_of_memory(queue, "its driver refuses them", total, device->info.memory);
    }
    queue->allocations++;
    queue->peak_bytes = total > queue->peak_bytes ? total : queue->peak_bytes;
    return true;
}

void bp_gpu_queue_swap(bp_gpu_queue *queue, bp_gpu_buffer *one, bp_gpu_buffer *other)
{
    bp_gpu_buffer old = *one;
    *one = *other;
    *other = old;
    memset(queue->arguments_set, 0, sizeof queue->arguments_set);
}

void bp_gpu_queue_fill(bp_gpu_queue *queue, const bp_gpu_buffer *buffer, size_t offset, size_t bytes, uint32_t word)
{
    for (size_t done = 0; done < bytes; done += MAX_FILL_BYTES)
        CALL(queue, EnqueueFillBuffer, queue->handle, buffer->handle, &word, sizeof word, offset + done,
             bytes - done < MAX_FILL_BYTES ? bytes - done : MAX_FILL_BYTES, 0, NULL, NULL);
}

void bp_gpu_queue_copy(bp_gpu_queue *queue, const bp_gpu_buffer *to, const bp_gpu_buffer *from, size_t bytes)
{
    CALL(queue, EnqueueCopyBuffer, queue->handle, from->handle, to->handle, 0, 0, bytes, 0, NULL, NULL);
}

void bp_gpu_queue_write(bp_gpu_queue *queue, const bp_gpu_buffer *to, size_t offset, const void *from, size_t bytes)
{
    CALL(queue, EnqueueWriteBuffer, queue->handle, to->handle, CL_FALSE, offset, bytes, from, 0, NULL, NULL);
}

// The order is that of the parameters of KERNEL in kernels/common.cl. An empty buffer is passed as NULL.
static void set_buffer_arguments(bp_gpu_queue *queue, cl_kernel kernel)
{
    cl_uint argument = 1; // Argument 0 is `params`.
#define SET_ARGUMENT(type, name) CALL(queue, SetKernelArg, kernel, argument++, sizeof(cl_mem), &queue->name.handle);
    for (int id = 0; id < BP_GPU_COLUMNS; id++) {
        SET_ARGUMENT(bp_word, columns[id].current)
        SET_ARGUMENT(bp_word, columns[id].scratch)
    }
    BP_GPU_BUFFERS(SET_ARGUMENT)
}

void bp_gpu_queue_launch(bp_gpu_queue *queue, bp_gpu_kernel kernel, size_t groups)
{
    cl_kernel handle = queue->kernels[kernel];
    if (!queue->arguments_set[kernel])
        set_buffer_arguments(queue, handle);
    queue->arguments_set[kernel] = true;
    size_t group_size = BP_GPU_GROUP_SIZE;
    size_t work_items = groups * group_size;
    CALL(queue, SetKernelArg, handle, 0, sizeof queue->params, &queue->params);
    CALL(queue, EnqueueNDRangeKernel, queue->handle, handle, 1, NULL, &work_items, &group_size, 0, NULL, NULL);
}

size_t bp_gpu_queue_groups(const bp_gpu_queue *queue, size_t elements)
{
    size_t most = elements / BP_GPU_GROUP_SIZE + 1;
    size_t fewest = most / ELEMENTS_PER_WORK_ITEM;
    size_t full_device = (size_t)queue->device->compute_units * GROUPS_PER_COMPUTE_UNIT + 1;
    return full_device > most ? most : full_device < fewest ? fewest : full_device;
}

void bp_gpu_queue_read(bp_gpu_queue *queue, const bp_gpu_buffer *from, void *to, size_t bytes)
{
    CALL(queue, EnqueueReadBuffer, queue->handle, from->handle, CL_TRUE, 0, bytes, to, 0, NULL, NULL);
}

void bp_gpu_queue_finish(bp_gpu_queue *queue)
{
    CALL(queue, Finish, queue->handle);
}
