// The tiling data of the high-level calls, as a kernel sees it.
#pragma once
