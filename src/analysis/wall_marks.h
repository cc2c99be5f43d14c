// The samples of walls are declared in analysis/mark.h, and their columns in analysis/log.h.
#include "analysis/log.h"
