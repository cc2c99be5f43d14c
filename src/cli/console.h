// This header has moved. Include it by its new path.
#include "app/console.h"
