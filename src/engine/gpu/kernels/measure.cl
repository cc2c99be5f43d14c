// Kernels that measure the balls on the device, so that the host reads back a small result and not the balls. Each
// takes its request from the buffer `input`, and writes to the buffer `output`, which starts as zeros. What one ball
// contributes is defined in engine/measure/, which the CPU uses too. All sums are of integers, so the order of the
// atomics cannot change them. A slot is a ball's index in storage.
#include "engine/gpu/kernels/tally.cl"

enum { SLOTS_PER_RUN = 32 }; // `bin` gives a work item this many consecutive slots at a time

// Adds one ball's terms to the work group's sums and histogram, and to the work item's private integer sum and maxima.
static void reduce_ball(const kernel_args *args, const bp_reduction *reduction, uint slot,
                        __local bp_gpu_accumulator *group, ulong *integer_sum, uint *maxima)
{
    bp_body body = bp_columns_get_body(args->columns, slot);
    bp_terms terms =
        bp_terms_of(reduction->kind, reduction, &body, bp_column_get(&args->columns[BP_COLUMN_TYPE], slot).bits);
    UNROLLED
    for (int term = 0; term < BP_TERM_SUMS; term++)
        if (term < terms.sum_count)
            add_exactly(&group->sums[term], terms.sums[term]);
    UNROLLED
    for (int term = 0; term < BP_TERM_MAXIMA; term++)
        if (term < terms.maximum_count && !isnan(terms.maxima[term]))
            maxima[term] = max(maxima[term], bp_gpu_encode_float(as_uint(terms.maxima[term])));
    *integer_sum += terms.integer_sum;
    if (terms.bin >= 0 && terms.bin < reduction->bins)
        atomic_inc(&group->histogram[terms.bin]);
}

// Computes a reduction over the balls, such as their energy or a histogram of their speeds. The input is a bp_reduction
// and the output a bp_gpu_accumulator. Each work group reduces in __local memory, and then adds its part to the output.
KERNEL(reduce, bp_gpu_accumulator)
{
    bp_reduction reduction = *(__global bp_reduction *)args->input;
    uint stride = max(reduction.stride, 1U);
    ulong integer_sum = 0;
    uint maxima[BP_TERM_MAXIMA] = {0};
    // The histogram is the last member, and its unused bins need no clearing.
    clear_local((__local uint *)shared, sizeof *shared / sizeof(uint) - (BP_MAX_HISTOGRAM_BINS - reduction.bins));
    FOR_EACH (sample, (args->params.ball_count - 1) / stride + 1)
        reduce_ball(args, &reduction, sample * stride, shared, &integer_sum, maxima);
    add_local(&shared->integer_sum, integer_sum);
    UNROLLED
    for (int term = 0; term < BP_TERM_MAXIMA; term++)
        if (maxima[term])
            atomic_max(&shared->maxima[term], maxima[term]);
    barrier(CLK_LOCAL_MEM_FENCE);

    __global bp_gpu_accumulator *accumulator = (__global bp_gpu_accumulator *)args->output;
    flush_sums((__global bp_gpu_uint64 *)accumulator->sums, (__local bp_gpu_uint64 *)shared->sums,
               BP_TERM_SUMS * BP_EXACT_SUM_BINS);
    flush_sums(&accumulator->integer_sum, &shared->integer_sum, 1);
    flush_maxima(accumulator->maxima, shared->maxima, BP_TERM_MAXIMA);
    FOR_EACH_IN_GROUP (bin, (uint)reduction.bins)
        if (shared->histogram[bin])
            atomic_add(&accumulator->histogram[bin], shared->histogram[bin]);
}

// Adds a work item's sums to a cell of the output, and zeroes them. Sums of 0 are skipped. That makes it safe to pass
// cell -1 before the first ball, and to loop over BP_MOTION_TERMS sums although a colour cell has fewer.
static void flush_cell(const kernel_args *args, bool has_colour_cells, int cell, ulong *sums)
{
    UNROLLED
    for (int term = 0; term < BP_MOTION_TERMS; term++) {
        if (sums[term] && has_colour_cells)
            atomic_add(args->output + (size_t)cell * BP_COLOUR_CELL_TERMS + term, (uint)sums[term]);
        else if (sums[term])
            add_global((__global bp_gpu_uint64 *)args->output + (size_t)cell * BP_MOTION_TERMS + term, sums[term]);
        sums[term] = 0;
    }
}

// Sums the balls into a grid of cells (measure/bins.h): colour cells for a picture, or motion cells for a field of
// averages such as density. The input is a bp_gpu_bin_input. Consecutive slots mostly fall into the same cell, so a
// work item keeps a running sum, and needs atomics only when the cell changes.
KERNEL(bin, uint)
{
    const __global bp_gpu_bin_input *input = (const __global bp_gpu_bin_input *)args->input;
    const __global bp_palette *palette = &input->binning.palette;
    bp_bins_grid bins = input->bins;
    bool has_colour_cells = input->binning.has_colour_cells;
    FOR_EACH (run, (args->params.ball_count + SLOTS_PER_RUN - 1) / SLOTS_PER_RUN) {
        int current_cell = -1;
        ulong sums[BP_MOTION_TERMS] = {0};
        uint first = run * SLOTS_PER_RUN;
        for (uint slot = first; slot < min(first + SLOTS_PER_RUN, args->params.ball_count); slot++) {
            bp_coloured_body ball = bp_columns_get_coloured_body(args->columns, slot);
            int cell = bp_bins_cell(&bins, bp_bins_index(&bins, 0, ball.body.position[0]),
                                    bp_bins_index(&bins, 1, ball.body.position[1]), ball.body.radius);
            if (cell < 0)
                continue;
            if (cell != current_cell)
                flush_cell(args, has_colour_cells, current_cell, sums);
            current_cell = cell;
            ulong motion[BP_MOTION_TERMS] = {0};
            uint colour[BP_MOTION_TERMS] = {0};
            if (has_colour_cells)
                bp_bins_colour_terms(palette->colour_by, &bins, palette, &ball, colour);
            else
                bp_bins_motion_terms(&bins, &ball.body, motion);
            UNROLLED
            for (int term = 0; term < BP_MOTION_TERMS; term++)
                sums[term] += motion[term] + colour[term]; // One of the two arrays is all zeros.
        }
        flush_cell(args, has_colour_cells, current_cell, sums);
    }
}

// Selects the balls that pass a filter, looking only at the middle slot of every `stride` slots. The input is a
// bp_gpu_gather_input. If its capacity is 0 the output is the number selected, and otherwise it is those balls, in any
// order.
KERNEL(gather, uint)
{
    __global bp_gpu_gather_input *input = (__global bp_gpu_gather_input *)args->input;
    bp_gather_filter filter = input->filter;
    bp_box box = input->box;
    uint capacity = input->capacity;
    uint stride = max(filter.stride, 1U);
    FOR_EACH (sample, (uint)(((ulong)args->params.ball_count + stride - 1 - stride / 2) / stride)) {
        bp_coloured_body ball = bp_columns_get_coloured_body(args->columns, sample * stride + stride / 2);
        if (!bp_gather_accepts(&box, &filter, &ball.body))
            continue;
        uint index = atomic_inc(capacity ? &input->listed : args->output);
        if (index < capacity)
            ((__global bp_coloured_body *)args->output)[index] = bp_gather_wrap(&box, ball);
    }
}

// Shows the self-test how the device rounds division and square roots of floats, which OpenCL allows to be inexact. The
// input is an array of bp_gpu_division, and the output has the quotient and the root of each.
KERNEL(divide, uint)
{
    FOR_EACH (index, BP_GPU_DIVISIONS) {
        bp_gpu_division operands = ((const __global bp_gpu_division *)args->input)[index];
        args->output[2 * index] = as_uint(operands.dividend / operands.divisor);
        args->output[2 * index + 1] = as_uint(sqrtf(operands.radicand));
    }
}
