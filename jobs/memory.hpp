#pragma once

#include <malloc.h>

namespace mesolith::jobs {

/// Arrays of a few MB come and go all the time. By default each would be handed back to the system, and
/// faulted in anew.
inline void keep_freed_memory() {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
}

}  // namespace mesolith::jobs
