// The 950's tiling, which a build must leave out.
#include "atvoss/elewise/elewise_tiling.h"
