// The toolkit's would not fit our cooperative_groups.h.
#pragma once

#error "warplab: the simulator has no asynchronous copies within a kernel"
