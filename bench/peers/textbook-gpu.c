// The host's side of textbook-gpu.cl. The balls stay on the device, and nothing waits between steps.
#include "bench/peers/peer.h"
#include "engine/gpu/opencl.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 256, BLOCK = 8 * WIDTH };
enum { BALLS, SORTED, NUMBERS, SORTED_NUMBERS, RANKS, STARTS, SUMS, BUFFERS };
enum { FLY, ADD_BLOCKS, SCAN_BLOCKS, SCAN_CELLS, REORDER, COLLIDE, KERNELS };

static const double CELL = 2.5;

extern const char textbook_text[];

static const bp_opencl *cl;
static cl_context context;
static cl_command_queue queue;
static cl_kernel kernels[KERNELS];
static cl_mem buffers[BUFFERS];
static cl_uint count, blocks;

// The host's copies.
static cl_float4 *balls;
static cl_uint *numbers;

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
    static const char *const names[KERNELS] = {"fly", "add_blocks", "scan_blocks", "scan_cells", "reorder", "collide"};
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
    size_t each = count;
    const size_t words[BUFFERS] = {4 * each, 4 * each, each, each, each, (size_t)blocks * BLOCK, blocks};
    for (cl_uint buffer = 0; buffer < BUFFERS; buffer++) {
        cl_int code = CL_SUCCESS;
        buffers[buffer] = cl->CreateBuffer(context, CL_MEM_READ_WRITE, 4 * words[buffer], NULL, &code);
        require(code);
    }
}

static void load(const bp_peer_gas *gas)
{
    cl_float side = (cl_float)gas->side;
    cl_int across = (cl_int)(gas->side / CELL);
    count = (cl_uint)gas->count;
    blocks = (cl_uint)((size_t)across * (size_t)across / BLOCK + 1);
    make_buffers();
    const void *scalars[] = {&side, &across, &count, &blocks};
    for (int kernel = 0; kernel < KERNELS; kernel++) {
        for (cl_uint scalar = 0; scalar < 4; scalar++)
            require(cl->SetKernelArg(kernels[kernel], scalar, 4, scalars[scalar]));
        for (cl_uint buffer = 0; buffer < BUFFERS; buffer++)
            require(cl->SetKernelArg(kernels[kernel], 4 + buffer, sizeof(cl_mem), &buffers[buffer]));
    }
    balls = bp_peer_allocate(count, sizeof *balls);
    numbers = bp_peer_allocate(count, sizeof *numbers);
    for (cl_uint i = 0; i < count; i++) {
        bp_peer_ball ball = gas->balls[i];
        balls[i] = (cl_float4){{(float)ball.x, (float)ball.y, (float)ball.vx, (float)ball.vy}};
        numbers[i] = i;
    }
    require(cl->EnqueueWriteBuffer(queue, buffers[BALLS], CL_TRUE, 0, count * sizeof *balls, balls, 0, NULL, NULL));
    require(
        cl->EnqueueWriteBuffer(queue, buffers[NUMBERS], CL_TRUE, 0, count * sizeof *numbers, numbers, 0, NULL, NULL));
}

static void advance(int steps)
{
    size_t for_balls = count / WIDTH + 1;
    const size_t groups[KERNELS] = {for_balls, blocks, 1, blocks, for_balls, for_balls};
    for (int step = 0; step < steps; step++) {
        require(cl->EnqueueFillBuffer(queue, buffers[STARTS], &(cl_uint){0}, 4, 0, 4 * (size_t)blocks * BLOCK, 0, NULL,
                                      NULL));
        for (int kernel = 0; kernel < KERNELS; kernel++)
            require(cl->EnqueueNDRangeKernel(queue, kernels[kernel], 1, NULL, &(size_t){groups[kernel] * WIDTH},
                                             &(size_t){WIDTH}, 0, NULL, NULL));
    }
    require(cl->Finish(queue));
}

static double read_balls(bp_peer_ball *read)
{
    require(cl->EnqueueReadBuffer(queue, buffers[BALLS], CL_TRUE, 0, count * sizeof *balls, balls, 0, NULL, NULL));
    require(
        cl->EnqueueReadBuffer(queue, buffers[NUMBERS], CL_TRUE, 0, count * sizeof *numbers, numbers, 0, NULL, NULL));
    for (cl_uint i = 0; i < count; i++)
        read[numbers[i]] = (bp_peer_ball){balls[i].s[0], balls[i].s[1], balls[i].s[2], balls[i].s[3]};
    return 0;
}

const bp_peer_engine bp_peer = {.load = load, .step = advance, .read = read_balls, .open = open_engine};
