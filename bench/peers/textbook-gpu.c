// The host's side of textbook-gpu.cl, the usual GPU method against which ballpit's OpenCL back end is timed. The balls
// stay on the device, and the host enqueues all the steps before it waits.
#include "bench/peers/peer.h"
#include "engine/gpu/opencl.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// These must match textbook-gpu.cl: the sizes of a work group and a block, and the order of the buffers and kernels.
enum { GROUP_SIZE = 256, BLOCK = 8 * GROUP_SIZE };
enum { BALLS, SORTED, IDS, SORTED_IDS, OFFSETS, STARTS, BLOCK_SUMS, BUFFERS };
enum { FLY, SUM_BLOCKS, SCAN_BLOCKS, SCAN_CELLS, REORDER, COLLIDE, KERNELS };

static const double MIN_CELL_SIDE = 2.5; // in radii; a cell must be at least a diameter wide

extern const char textbook_text[]; // textbook-gpu.cl, embedded by the build

static const bp_opencl *cl;
static cl_context context;
static cl_command_queue queue;
static cl_kernel kernels[KERNELS];
static cl_mem buffers[BUFFERS];
static cl_uint count, blocks;

// The host's copies of the buffers BALLS and IDS.
static cl_float4 *balls;
static cl_uint *ids;

static void require(cl_int code)
{
    if (code == CL_SUCCESS)
        return;
    char reason[32];
    snprintf(reason, sizeof reason, "OpenCL error %d", code);
    bp_peer_fail(reason);
}

static void open_engine(int cores)
{
    (void)cores;
    static const char *const names[KERNELS] = {"fly", "sum_blocks", "scan_blocks", "scan_cells", "reorder", "collide"};
    const char *colon = strchr(bp_peer_device, ':'), *text = textbook_text;
    const bp_opencl_device *device = colon ? bp_opencl_find(strtoul(colon + 1, NULL, 10)) : NULL;
    if (!device)
        bp_peer_fail("there is no such OpenCL device");
    cl = device->cl;
    cl_int code = CL_SUCCESS;
    context = cl->CreateContext(NULL, 1, &device->id, NULL, NULL, &code);
    require(code);
    queue = cl->CreateCommandQueue(context, device->id, 0, &code);
    require(code);
    cl_program program = cl->CreateProgramWithSource(context, 1, &text, NULL, &code);
    require(code);
    require(cl->BuildProgram(program, 1, &device->id, "-cl-fast-relaxed-math", NULL, NULL));
    for (int kernel = 0; kernel < KERNELS; kernel++) {
        kernels[kernel] = cl->CreateKernel(program, names[kernel], &code);
        require(code);
    }
}

static void make_buffers(void)
{
    size_t ball_words = 4 * (size_t)count;
    // The size of each buffer in words of four bytes, in the order of the enum.
    const size_t words[BUFFERS] = {ball_words, ball_words, count, count, count, (size_t)blocks * BLOCK, blocks};
    for (cl_uint buffer = 0; buffer < BUFFERS; buffer++) {
        cl_int code = CL_SUCCESS;
        buffers[buffer] = cl->CreateBuffer(context, CL_MEM_READ_WRITE, 4 * words[buffer], NULL, &code);
        require(code);
    }
}

static void load(const bp_peer_gas *gas)
{
    cl_float side = (cl_float)gas->side;
    cl_int columns = (cl_int)(gas->side / MIN_CELL_SIDE);
    count = (cl_uint)gas->count;
    blocks = (cl_uint)((size_t)columns * (size_t)columns / BLOCK + 1);
    make_buffers();
    // Every kernel takes the same arguments: these four scalars of four bytes each, and then all the buffers.
    const void *scalars[] = {&side, &columns, &count, &blocks};
    for (int kernel = 0; kernel < KERNELS; kernel++) {
        for (cl_uint scalar = 0; scalar < 4; scalar++)
            require(cl->SetKernelArg(kernels[kernel], scalar, 4, scalars[scalar]));
        for (cl_uint buffer = 0; buffer < BUFFERS; buffer++)
            require(cl->SetKernelArg(kernels[kernel], 4 + buffer, sizeof(cl_mem), &buffers[buffer]));
    }
    balls = bp_peer_allocate(count, sizeof *balls);
    ids = bp_peer_allocate(count, sizeof *ids);
    for (cl_uint i = 0; i < count; i++) {
        bp_peer_ball ball = gas->balls[i];
        balls[i] = (cl_float4){{(float)ball.x, (float)ball.y, (float)ball.vx, (float)ball.vy}};
        ids[i] = i;
    }
    require(cl->EnqueueWriteBuffer(queue, buffers[BALLS], CL_TRUE, 0, count * sizeof *balls, balls, 0, NULL, NULL));
    require(cl->EnqueueWriteBuffer(queue, buffers[IDS], CL_TRUE, 0, count * sizeof *ids, ids, 0, NULL, NULL));
}

static void advance(int steps)
{
    size_t ball_groups = count / GROUP_SIZE + 1;
    // The number of work groups for each kernel.
    const size_t groups[KERNELS] = {ball_groups, blocks, 1, blocks, ball_groups, ball_groups};
    for (int step = 0; step < steps; step++) {
        require(cl->EnqueueFillBuffer(queue, buffers[STARTS], &(cl_uint){0}, 4, 0, 4 * (size_t)blocks * BLOCK, 0, NULL,
                                      NULL));
        for (int kernel = 0; kernel < KERNELS; kernel++)
            require(cl->EnqueueNDRangeKernel(queue, kernels[kernel], 1, NULL, &(size_t){groups[kernel] * GROUP_SIZE},
                                             &(size_t){GROUP_SIZE}, 0, NULL, NULL));
    }
    require(cl->Finish(queue));
}

static double read_balls(bp_peer_ball *read)
{
    require(cl->EnqueueReadBuffer(queue, buffers[BALLS], CL_TRUE, 0, count * sizeof *balls, balls, 0, NULL, NULL));
    require(cl->EnqueueReadBuffer(queue, buffers[IDS], CL_TRUE, 0, count * sizeof *ids, ids, 0, NULL, NULL));
    for (cl_uint i = 0; i < count; i++)
        read[ids[i]] = (bp_peer_ball){balls[i].s[0], balls[i].s[1], balls[i].s[2], balls[i].s[3]};
    return 0;
}

const bp_peer_engine bp_peer = {.load = load, .step = advance, .read = read_balls, .open = open_engine};
