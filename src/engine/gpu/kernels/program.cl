// The device's program. The build puts every file that this includes, and so the rules' own text, into one string.
#include "engine/gpu/kernels/bins.cl"
#include "engine/gpu/kernels/find.cl"
#include "engine/gpu/kernels/fly.cl"
#include "engine/gpu/kernels/resolve.cl"
#include "engine/gpu/kernels/sort.cl"
#include "engine/gpu/kernels/terms.cl"
#include "engine/rules/pair.c"
#include "engine/rules/walls.c"
