#pragma once

#include <QObject>
#include <functional>
#include <memory>

namespace revisage::testing {

bool register_test(std::function<std::unique_ptr<QObject>()> make) noexcept;

/// `const bool registered = add_test<MyTest>();` makes the test program run that class.
template <class Test>
bool add_test() noexcept {
  return register_test([] { return std::make_unique<Test>(); });
}

}  // namespace revisage::testing
