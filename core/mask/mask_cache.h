#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <mutex>
#include <utility>

#include "core/mask/mask.h"

namespace revisage {

/// The few masks that were asked for last, so that one which holds over many frames is made once.
class MaskCache {
 public:
  Mask get(std::uint64_t fingerprint, const std::function<Mask()>& make);

 private:
  std::mutex mutex_;
  std::list<std::pair<std::uint64_t, Mask>> recent_;
};

}  // namespace revisage
