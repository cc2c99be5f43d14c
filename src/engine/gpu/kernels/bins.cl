// Bins and gathers the balls, by measure/bins.h.
#include "engine/gpu/kernels/tally.cl"

enum { RUN = 32 }; // slots that one work item bins

static void hand_in_cell(const scope *all, bool paints, int cell, ulong *sums)
{
    UNROLLED
    for (int term = 0; term < BP_MOTION_TERMS; term++) {
        if (sums[term] && paints)
            atomic_add(all->answer + (size_t)cell * BP_PAINT_TERMS + term, (uint)sums[term]);
        else if (sums[term])
            add_globally((__global bp_gpu_wide *)all->answer + (size_t)cell * BP_MOTION_TERMS + term, sums[term]);
        sums[term] = 0;
    }
}

// Neighbours in storage mostly share a cell, so a work item adds them up by itself, and few atomics are needed.
KERNEL(bin, uint)
{
    const __global bp_gpu_binning *question = (const __global bp_gpu_binning *)all->question;
    const __global bp_palette *palette = &question->binning.palette;
    bp_bins_frame frame = question->frame;
    bool paints = question->binning.paints;
    FOR_EACH (run, (all->frame.count + RUN - 1) / RUN) {
        int open = -1;
        ulong sums[BP_MOTION_TERMS] = {0};
        for (uint slot = run * RUN; slot < min(run * RUN + RUN, all->frame.count); slot++) {
            bp_coloured_body ball = bp_columns_get_coloured_body(all->columns, slot);
            int cell = bp_bins_cell(&frame, bp_bins_line(&frame, 0, ball.body.position[0]),
                                    bp_bins_line(&frame, 1, ball.body.position[1]), ball.body.radius);
            if (cell < 0)
                continue;
            if (cell != open)
                hand_in_cell(all, paints, open, sums);
            open = cell;
            ulong motion[BP_MOTION_TERMS] = {0};
            uint paint[BP_MOTION_TERMS] = {0};
            if (paints)
                bp_bins_paint(palette->trait, &frame, palette, &ball, paint);
            else
                bp_bins_motion(&frame, &ball.body, motion);
            UNROLLED
            for (int term = 0; term < BP_MOTION_TERMS; term++)
                sums[term] += motion[term] + paint[term];
        }
        hand_in_cell(all, paints, open, sums);
    }
}

// Without room, the answer is how many there are. With room for that many, it is the list.
KERNEL(gather, uint)
{
    __global bp_gpu_gather_filter *question = (__global bp_gpu_gather_filter *)all->question;
    bp_gather_filter wanted = question->wanted;
    bp_box box = question->box;
    uint room = question->room;
    uint stride = max(wanted.stride, 1U);
    FOR_EACH (number, (uint)(((ulong)all->frame.count + stride - 1 - stride / 2) / stride)) {
        bp_coloured_body ball = bp_columns_get_coloured_body(all->columns, number * stride + stride / 2);
        if (!bp_gather_accepts(&box, &wanted, &ball.body))
            continue;
        uint place = atomic_inc(room ? &question->listed : all->answer);
        if (place < room)
            ((__global bp_coloured_body *)all->answer)[place] = bp_gather_wrap(&box, ball);
    }
}
