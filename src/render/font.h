#ifndef BP_RENDER_FONT_H
#define BP_RENDER_FONT_H

#include "render/painter.h"

#endif
