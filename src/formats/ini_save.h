// The functions that save scene files are declared in format.h.
#include "formats/format.h"
