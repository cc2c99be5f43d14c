#include "bench/agree.h"

double bp_agree_on_largest(double value)
{
    return value;
}
