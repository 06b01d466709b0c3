#include "core/mask/mask_cache.h"

#include <algorithm>

namespace revisage {
namespace {

constexpr std::size_t capacity = 8;

}  // namespace

Mask MaskCache::get(std::uint64_t fingerprint, const std::function<Mask()>& make) {
  std::unique_lock lock(mutex_);
  const auto found = std::ranges::find(recent_, fingerprint, &std::pair<std::uint64_t, Mask>::first);
  if (found != recent_.end()) {
    recent_.splice(recent_.begin(), recent_, found);
    return found->second;
  }
  lock.unlock();
  Mask mask = make();
  lock.lock();
  recent_.emplace_front(fingerprint, mask);
  if (recent_.size() > capacity) recent_.pop_back();
  return mask;
}

}  // namespace revisage
