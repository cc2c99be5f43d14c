// bp_device_prepare is declared with the other calls of device.c.
#include "engine/devices.h"
