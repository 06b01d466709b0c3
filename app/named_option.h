#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <CLI/CLI.hpp>

namespace revisage::app {

template <class Target>
struct ValueOf {
  using Type = Target;
};
template <class Value>
struct ValueOf<std::optional<Value>> {
  using Type = Value;
};

/// An option that takes one of a few names, and sets `target` to the value that goes with it.
template <class Target>
CLI::Option* add_named_option(
    CLI::App& command, const std::string& name, Target& target,
    const std::vector<std::pair<std::string, typename ValueOf<Target>::Type>>& values,
    const std::string& help) {
  std::string names;
  for (const auto& value : values) names += (names.empty() ? "" : "|") + value.first;
  const auto choose = [&target, name, names, values](const std::string& given) {
    const auto found = std::ranges::find_if(values, [&](const auto& value) { return value.first == given; });
    if (found == values.end()) throw CLI::ValidationError(name, given + " is not one of " + names);
    target = found->second;
  };
  return command.add_option_function<std::string>(name, choose, help)->type_name(names);
}

}  // namespace revisage::app
