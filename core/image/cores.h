#pragma once

namespace revisage {

/// How many cores the process may keep busy: all that it is allowed, unless a number was set.
int core_count();
void set_core_count(int count);

/// Each thread that works on pictures calls this first, so that all of them round alike.
void prepare_thread();

}  // namespace revisage
