// The root of the OpenCL program. The build joins these files and all that they include into one string, which the
// driver compiles at run time. The last two are the physics: the same text that is compiled as C for the CPU.
#include "engine/gpu/kernels/find.cl"
#include "engine/gpu/kernels/fly.cl"
#include "engine/gpu/kernels/measure.cl"
#include "engine/gpu/kernels/resolve.cl"
#include "engine/gpu/kernels/sort.cl"
#include "engine/rules/move.c"
#include "engine/rules/pair.c"
