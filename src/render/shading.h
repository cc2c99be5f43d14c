#ifndef BP_RENDER_SHADING_H
#define BP_RENDER_SHADING_H

#include "render/colour.h"

#endif
