#include "engine/gpu/queue.h"

#include "base/error.h"

#include <string.h>

enum { GROUPS_PER_UNIT = 8, ITEMS_PER_LANE = 8 };

// In bytes. Some drivers are reported to hang on a fill of 2 GiB, which the anchors of 268 million balls would be.
static const size_t LARGEST_FILL = (size_t)1 << 30;

_Static_assert((int)BP_COLUMN_COUNT <= (int)BP_GPU_COLUMNS, "every field needs its arguments");
_Static_assert(sizeof(bp_gpu_frame) + (2 * BP_GPU_COLUMNS + 20) * sizeof(cl_mem) <= 1024,
               "OpenCL promises 1024 bytes of arguments");

#define ORDER(queue, call, ...)                                                                                        \
    ((queue)->error = (queue)->error ? (queue)->error : (queue)->device->cl->call(__VA_ARGS__))

bp_status bp_queue_create(bp_gpu_queue *queue, const bp_opencl_device *device)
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

static void release(bp_gpu_queue *queue, bp_buffer *buffer)
{
    if (buffer->handle)
        queue->device->cl->ReleaseMemObject(buffer->handle);
    queue->bytes -= buffer->bytes;
    *buffer = (bp_buffer){0};
    memset(queue->bound, 0, sizeof queue->bound);
}

void bp_queue_reset(bp_gpu_queue *queue)
{
    if (queue->handle)
        queue->device->cl->Finish(queue->handle);
    for (int field = 0; field < BP_GPU_COLUMNS; field++) {
        release(queue, &queue->columns[field].now);
        release(queue, &queue->columns[field].spare);
        release(queue, &queue->columns[field].kept);
    }
#define RELEASE(type, name) release(queue, &queue->name);
    BP_GPU_BUFFERS(RELEASE)
    queue->error = CL_SUCCESS;
}

void bp_queue_destroy(bp_gpu_queue *queue)
{
    bp_queue_reset(queue);
    for (int kernel = 0; kernel < BP_KERNEL_COUNT && queue->kernels[kernel]; kernel++)
        queue->device->cl->ReleaseKernel(queue->kernels[kernel]);
    if (queue->handle)
        queue->device->cl->ReleaseCommandQueue(queue->handle);
}

static bp_status refuse_room(const bp_gpu_queue *queue, const char *why, double bytes, double most)
{
    return bp_error_set(BP_ERROR_DEVICE, "%s has too little memory for %u balls: %s %.3g GB, of %.3g GB",
                        queue->device->facts.name, queue->frame.count, why, bytes / 1e9, most / 1e9);
}

static bool may_mean_no_room(cl_int error)
{
    return error == CL_MEM_OBJECT_ALLOCATION_FAILURE || error == CL_OUT_OF_HOST_MEMORY ||
           error == CL_OUT_OF_RESOURCES || error == CL_INVALID_BUFFER_SIZE;
}

bp_status bp_queue_reserve(bp_gpu_queue *queue, bp_buffer *buffer, size_t bytes)
{
    const bp_opencl_device *device = queue->device;
    if (bytes <= buffer->bytes)
        return BP_OK;
    bp_queue_finish(queue); // so that an earlier failure is not taken for a lack of room
    if (queue->error)
        return BP_OK;
    release(queue, buffer);
    double total = (double)(queue->bytes + bytes);
    if (bytes > device->largest_buffer)
        return refuse_room(queue, "its largest buffer would need", (double)bytes, (double)device->largest_buffer);
    if (total > (double)device->facts.memory)
        return refuse_room(queue, "they need at least", total, (double)device->facts.memory);

    *buffer =
        (bp_buffer){device->cl->CreateBuffer(device->context, CL_MEM_READ_WRITE, bytes, NULL, &queue->error), bytes};
    queue->bytes += bytes;
    bp_queue_fill(queue, buffer, 0, bytes, 0); // drivers find the room only when it is first used
    bp_queue_finish(queue);
    if (may_mean_no_room(queue->error)) {
        release(queue, buffer);
        queue->error = CL_SUCCESS;
        bp_queue_finish(queue); // a lost device also says CL_OUT_OF_RESOURCES, but goes on saying it
        return queue->error ? BP_OK
                            : refuse_room(queue, "its driver refuses them", total, (double)device->facts.memory);
    }
    queue->allocations++;
    queue->peak_bytes = queue->bytes > queue->peak_bytes ? queue->bytes : queue->peak_bytes;
    return BP_OK;
}

void bp_queue_swap(bp_gpu_queue *queue, bp_buffer *one, bp_buffer *other)
{
    bp_buffer old = *one;
    *one = *other;
    *other = old;
    memset(queue->bound, 0, sizeof queue->bound);
}

void bp_queue_fill(bp_gpu_queue *queue, const bp_buffer *buffer, size_t offset, size_t bytes, uint32_t word)
{
    for (size_t done = 0; done < bytes; done += LARGEST_FILL)
        ORDER(queue, EnqueueFillBuffer, queue->handle, buffer->handle, &word, sizeof word, offset + done,
              bytes - done < LARGEST_FILL ? bytes - done : LARGEST_FILL, 0, NULL, NULL);
}

void bp_queue_copy(bp_gpu_queue *queue, const bp_buffer *to, const bp_buffer *from, size_t bytes)
{
    ORDER(queue, EnqueueCopyBuffer, queue->handle, from->handle, to->handle, 0, 0, bytes, 0, NULL, NULL);
}

static void bind_buffers(bp_gpu_queue *queue, cl_kernel kernel)
{
    cl_uint argument = 1;
#define BIND(type, name) ORDER(queue, SetKernelArg, kernel, argument++, sizeof(cl_mem), &queue->name.handle);
    for (int field = 0; field < BP_GPU_COLUMNS; field++) {
        BIND(bp_word, columns[field].now)
        BIND(bp_word, columns[field].spare)
    }
    BP_GPU_BUFFERS(BIND)
}

void bp_queue_launch(bp_gpu_queue *queue, bp_gpu_kernel kernel, size_t groups)
{
    if (!queue->bound[kernel])
        bind_buffers(queue, queue->kernels[kernel]);
    queue->bound[kernel] = true;
    size_t width = BP_GPU_WIDTH;
    size_t items = groups * width;
    ORDER(queue, SetKernelArg, queue->kernels[kernel], 0, sizeof queue->frame, &queue->frame);
    ORDER(queue, EnqueueNDRangeKernel, queue->handle, queue->kernels[kernel], 1, NULL, &items, &width, 0, NULL, NULL);
}

size_t bp_queue_groups(const bp_gpu_queue *queue, size_t items)
{
    size_t most = items / BP_GPU_WIDTH + 1;
    size_t filling = (size_t)queue->device->units * GROUPS_PER_UNIT + 1;
    return most <= filling ? most : most / ITEMS_PER_LANE < filling ? filling : most / ITEMS_PER_LANE;
}

void bp_queue_write(bp_gpu_queue *queue, const bp_buffer *buffer, size_t offset, const void *from, size_t bytes)
{
    ORDER(queue, EnqueueWriteBuffer, queue->handle, buffer->handle, CL_FALSE, offset, bytes, from, 0, NULL, NULL);
}

void bp_queue_read(bp_gpu_queue *queue, const bp_buffer *buffer, void *to, size_t bytes)
{
    ORDER(queue, EnqueueReadBuffer, queue->handle, buffer->handle, CL_TRUE, 0, bytes, to, 0, NULL, NULL);
}

void bp_queue_finish(bp_gpu_queue *queue)
{
    ORDER(queue, Finish, queue->handle);
}
