// ballpit-textbook-gpu DEVICE BALLS STEPS: times textbook.cl on the gas, on the device opencl:DEVICE, and prints JSON.
#include "base/maths.h"
#include "base/mix.h"
#include "engine/gpu/opencl.h"

#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 256, BLOCK = 8 * WIDTH, WARMUP = 50 };
enum { BALLS, SORTED, RANKS, STARTS, SUMS, HITS, BUFFERS };
enum { FLY, ADD_BLOCKS, SCAN_BLOCKS, SCAN_CELLS, REORDER, COLLIDE, KERNELS };

static const double PACKING = 0.3, CELL = 2.5;

extern const char textbook_text[];

typedef struct gas {
    const bp_opencl *cl;
    cl_command_queue queue;
    cl_kernel kernels[KERNELS];
    cl_mem buffers[BUFFERS];
    cl_float side;
    cl_int across;
    cl_uint count, blocks;
} gas;

static void require(cl_int code)
{
    if (code == CL_SUCCESS)
        return;
    fprintf(stderr, "ballpit-textbook-gpu: OpenCL error %d\n", code);
    exit(EXIT_FAILURE);
}

static double uniform(uint64_t ball, uint64_t purpose)
{
    return ((double)(bp_mix(2 * ball + purpose) >> 11) + 0.5) * 0x1p-53;
}

// A square lattice, with Maxwell's speeds at kT = 1.
static void place(const gas *world)
{
    cl_float4 *balls = malloc(world->count * sizeof *balls);
    require(balls ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY);
    uint32_t columns = (uint32_t)ceil(sqrt(world->count));
    double spacing = (double)world->side / columns;
    for (uint32_t i = 0; i < world->count; i++) {
        uint32_t row = i / columns;
        double speed = sqrt(-2 * log(uniform(i, 0)));
        double angle = 2 * BP_PI * uniform(i, 1);
        balls[i] = (cl_float4){{(float)((i % columns + 0.5) * spacing), (float)((row + 0.5) * spacing),
                                (float)(speed * cos(angle)), (float)(speed * sin(angle))}};
    }
    require(world->cl->EnqueueWriteBuffer(world->queue, world->buffers[BALLS], CL_TRUE, 0, world->count * sizeof *balls,
                                          balls, 0, NULL, NULL));
    free(balls);
}

static void set_up(gas *world, const bp_opencl_device *device)
{
    static const char *const names[KERNELS] = {"fly", "add_blocks", "scan_blocks", "scan_cells", "reorder", "collide"};
    const bp_opencl *cl = world->cl;
    const char *text = textbook_text;
    cl_int code = CL_SUCCESS;
    cl_program program = cl->CreateProgramWithSource(device->context, 1, &text, NULL, &code);
    require(code);
    require(cl->BuildProgram(program, 1, &device->id, "-cl-fast-relaxed-math", NULL, NULL));
    world->queue = cl->CreateCommandQueue(device->context, device->id, 0, &code);
    require(code);
    size_t count = world->count;
    const size_t words[BUFFERS] = {4 * count, 4 * count, count, (size_t)world->blocks * BLOCK, world->blocks, 1};
    for (int buffer = 0; buffer < BUFFERS; buffer++) {
        world->buffers[buffer] = cl->CreateBuffer(device->context, CL_MEM_READ_WRITE, 4 * words[buffer], NULL, &code);
        require(code);
    }
    for (int number = 0; number < KERNELS; number++) {
        cl_kernel kernel = world->kernels[number] = cl->CreateKernel(program, names[number], &code);
        require(code);
        const void *scalars[] = {&world->side, &world->across, &world->count, &world->blocks};
        for (cl_uint scalar = 0; scalar < 4; scalar++)
            require(cl->SetKernelArg(kernel, scalar, 4, scalars[scalar]));
        for (cl_uint buffer = 0; buffer < BUFFERS; buffer++)
            require(
                cl->SetKernelArg(kernel, 4 + buffer, sizeof(cl_mem), buffer == HITS ? NULL : &world->buffers[buffer]));
    }
}

static void clear(const gas *world, int buffer, size_t words)
{
    require(world->cl->EnqueueFillBuffer(world->queue, world->buffers[buffer], &(cl_uint){0}, 4, 0, 4 * words, 0, NULL,
                                         NULL));
}

// Returns the seconds. Nothing waits between steps.
static double take_steps(const gas *world, long steps)
{
    size_t for_balls = world->count / WIDTH + 1;
    const size_t groups[KERNELS] = {for_balls, world->blocks, 1, world->blocks, for_balls, for_balls};
    double start = bp_platform_seconds();
    for (long step = 0; step < steps; step++) {
        clear(world, STARTS, (size_t)world->blocks * BLOCK);
        for (int kernel = 0; kernel < KERNELS; kernel++)
            require(world->cl->EnqueueNDRangeKernel(world->queue, world->kernels[kernel], 1, NULL,
                                                    &(size_t){groups[kernel] * WIDTH}, &(size_t){WIDTH}, 0, NULL,
                                                    NULL));
    }
    require(world->cl->Finish(world->queue));
    return bp_platform_seconds() - start;
}

static double count_collisions(const gas *world)
{
    cl_uint hits = 0;
    clear(world, HITS, 1);
    require(world->cl->SetKernelArg(world->kernels[COLLIDE], 4 + HITS, sizeof(cl_mem), &world->buffers[HITS]));
    take_steps(world, 1);
    require(world->cl->EnqueueReadBuffer(world->queue, world->buffers[HITS], CL_TRUE, 0, 4, &hits, 0, NULL, NULL));
    return hits / 2.0;
}

int main(int argc, char **argv)
{
    double balls = argc == 4 ? strtod(argv[2], NULL) : 0;
    long steps = argc == 4 ? strtol(argv[3], NULL, 10) : 0;
    if (!(balls >= 100 && balls <= 1e9) || steps < 1) {
        fprintf(stderr, "usage: ballpit-textbook-gpu DEVICE BALLS STEPS, with 100 to 1e9 balls\n");
        return 2;
    }
    bp_opencl_device *device = bp_opencl_find(strtoul(argv[1], NULL, 10));
    if (!device || bp_opencl_open(device) != BP_OK) {
        fprintf(stderr, "ballpit-textbook-gpu: opencl:%s cannot be used; 'ballpit devices' says why\n", argv[1]);
        return EXIT_FAILURE;
    }
    double side = sqrt(balls * BP_PI / PACKING);
    gas world = {.cl = device->cl, .side = (float)side, .across = (cl_int)(side / CELL), .count = (cl_uint)balls};
    world.blocks = (cl_uint)((size_t)world.across * (size_t)world.across / BLOCK + 1);
    set_up(&world, device);
    place(&world);
    take_steps(&world, WARMUP);
    double ns = 1e9 * take_steps(&world, steps) / (double)steps / balls;
    printf("{\"ns_per_ball_step\": %.6g, \"collisions_per_ball_step\": %.6g}\n", ns, count_collisions(&world) / balls);
    return EXIT_SUCCESS;
}
