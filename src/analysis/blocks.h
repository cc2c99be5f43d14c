// The block average of Z is declared in analysis/mark.h.
#include "analysis/mark.h"
