#include "core/project/json_field.h"

#include <algorithm>
#include <cmath>
#include <format>

#include <nlohmann/json.hpp>

#include "core/base/error.h"

namespace revisage {

void JsonField::allow_keys(std::initializer_list<std::string_view> keys) const {
  if (!value_->is_object()) refuse("must be an object");
  for (const auto& [key, value] : value_->items()) {
    if (std::ranges::find(keys, key) == keys.end()) {
      refuse("has an unknown key " +
             nlohmann::json(key.substr(0, 40)).dump(-1, ' ', false, nlohmann::json::error_handler_t::ignore));
    }
  }
}

JsonField JsonField::operator[](const std::string& key) const {
  std::optional<JsonField> field = find(key);
  if (!field) refuse(std::format("lacks \"{}\"", key));
  return *field;
}

std::optional<JsonField> JsonField::find(const std::string& key) const {
  const auto found = value_->find(key);
  if (found == value_->end() || found->is_null()) return {};
  return JsonField(*found, place_.empty() ? key : place_ + "." + key);
}

std::vector<JsonField> JsonField::items(int at_most) const {
  if (!value_->is_array()) refuse("must be a list");
  if (std::ssize(*value_) > at_most) refuse(std::format("has more than {} entries", at_most));
  std::vector<JsonField> fields;
  for (const nlohmann::json& item : *value_) {
    fields.emplace_back(item, std::format("{}[{}]", place_, fields.size()));
  }
  return fields;
}

std::vector<JsonField> JsonField::exactly(int count) const {
  if (!value_->is_array() || std::ssize(*value_) != count) refuse(std::format("must be a list of {}", count));
  return items(count);
}

const std::string& JsonField::text() const {
  if (!value_->is_string()) refuse("must be a string");
  return value_->get_ref<const std::string&>();
}

bool JsonField::flag() const {
  if (!value_->is_boolean()) refuse("must be true or false");
  return value_->get<bool>();
}

double JsonField::number(double low, double high) const {
  if (!value_->is_number()) refuse("must be a number");
  const auto value = value_->get<double>();
  if (value < low || value > high) refuse(std::format("must be from {:.0f} to {:.0f}", low, high));
  return value;
}

int JsonField::whole(int low, int high) const {
  const double value = number(low, high);
  if (value != std::floor(value)) refuse("must be a whole number");
  return static_cast<int>(value);
}

void JsonField::refuse(const std::string& cause) const {
  throw Error((place_.empty() ? "the project" : place_) + " " + cause);
}

}  // namespace revisage
