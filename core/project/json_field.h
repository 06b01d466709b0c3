#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>

namespace revisage {

/// A value in a JSON document that knows its place, such as "layers[2].span". Asked for something that it
/// is not, it throws an Error that names the place.
class JsonField {
 public:
  explicit JsonField(const nlohmann::json& value, std::string place = {})
      : value_(&value), place_(std::move(place)) {}

  /// Refuses other keys, so that a misspelt one is not silently taken for a default.
  void allow_keys(std::initializer_list<std::string_view> keys) const;
  JsonField operator[](const std::string& key) const;
  std::optional<JsonField> find(const std::string& key) const;

  std::vector<JsonField> items(int at_most) const;
  std::vector<JsonField> exactly(int count) const;

  const std::string& text() const;
  bool flag() const;
  double number(double low, double high) const;
  int whole(int low, int high) const;

  /// `names` is a list of pairs of a value and its name.
  auto one_of(const auto& names) const {
    std::string choices;
    for (const auto& [value, name] : names) {
      if (name == text()) return value;
      choices.append(choices.empty() ? "" : ", ").append(name);
    }
    refuse("must be one of " + choices);
  }

  [[noreturn]] void refuse(const std::string& cause) const;

 private:
  const nlohmann::json* value_;
  std::string place_;
};

}  // namespace revisage
