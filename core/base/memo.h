#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <set>

#include "core/base/task.h"

namespace revisage {

/// Keeps the most recently used results of a pure function. Threads that want the same result at the same
/// time work it out once.
template <class Key, class Value>
class Memo {
 public:
  using Pointer = std::shared_ptr<const Value>;

  explicit Memo(std::size_t capacity) : capacity_(capacity) {}

  /// Null if the result is not at hand.
  Pointer find(const Key& key) const {
    const std::scoped_lock lock(mutex_);
    return touch(key);
  }

  /// `make` returns the Value. If it throws, a thread that waited for it makes its own attempt.
  template <class Make>
  Pointer get(const Key& key, const Task& task, const Make& make) const {
    std::unique_lock lock(mutex_);
    if (!finished_.wait(lock, task.stop, [&] { return !in_progress_.contains(key); })) throw Cancelled();
    if (Pointer known = touch(key)) return known;
    in_progress_.insert(key);
    lock.unlock();
    Pointer value;
    try {
      value = std::make_shared<const Value>(make());
    } catch (...) {
      finish(key, nullptr);
      throw;
    }
    finish(key, value);
    return value;
  }

 private:
  struct Entry {
    Pointer value;
    std::uint64_t used;
  };

  Pointer touch(const Key& key) const {
    const auto found = entries_.find(key);
    if (found == entries_.end()) return nullptr;
    found->second.used = ++clock_;
    return found->second.value;
  }

  void finish(const Key& key, const Pointer& value) const {
    const std::scoped_lock lock(mutex_);
    in_progress_.erase(key);
    if (value) entries_[key] = {value, ++clock_};
    if (entries_.size() > capacity_) {
      entries_.erase(
          std::ranges::min_element(entries_, {}, [](const auto& entry) { return entry.second.used; }));
    }
    finished_.notify_all();
  }

  std::size_t capacity_;
  mutable std::mutex mutex_;
  mutable std::condition_variable_any finished_;
  mutable std::map<Key, Entry> entries_;
  mutable std::set<Key> in_progress_;
  mutable std::uint64_t clock_ = 0;
};

}  // namespace revisage
