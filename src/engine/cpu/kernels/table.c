// The kernels. Each is written once, in kernels/, over simd/wide.h; this file is compiled for each instruction set.
//
// Two habits run through them. Comparisons are subtractions whose sign bits are gathered. And no store goes to an
// address that a long calculation decides, since processors that are told not to speculate past stores (as in most
// virtual machines) would hold up every later load until it is known.
#include "engine/cpu/kernels.h"

#include "engine/cpu/kernels/bin.h"
#include "engine/cpu/kernels/collide.h"
#include "engine/cpu/kernels/confirm.h"
#include "engine/cpu/kernels/fly.h"
#include "engine/cpu/kernels/link.h"
#include "engine/cpu/kernels/loads.h"
#include "engine/cpu/kernels/number.h"
#include "engine/cpu/kernels/probe.h"
#include "engine/cpu/kernels/rooms.h"
#include "engine/cpu/kernels/search.h"
#include "engine/cpu/kernels/springs.h"

const bp_kernels WIDE_KERNELS = {.simd = WIDE_SIMD,
                                 .lanes = LANES,
                                 .fly = fly,
                                 .fly_sorted = fly_sorted,
                                 .search = search,
                                 .probe = probe,
                                 .confirm = confirm,
                                 .weigh_neighbours = weigh_neighbours,
                                 .copy_motions = copy_motions,
                                 .press = press,
                                 .move_pressed = move_pressed,
                                 .collide = collide,
                                 .link = link_rows,
                                 .list_probes = list_probes,
                                 .count_class = count_class,
                                 .wrap = wrap,
                                 .bound = bound,
                                 .number_cells = number_cells,
                                 .number_rows = number_rows,
                                 .narrow_gaps = narrow_gaps,
                                 .set_rooms = set_rooms,
                                 .anchor = anchor,
                                 .bin = bin};
