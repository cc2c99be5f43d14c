// The functions on kept files are declared in journal.h.
#include "formats/journal.h"
