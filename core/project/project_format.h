#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string_view>
#include <utility>

#include "core/project/project.h"

// What the reader and the writer agree on. Files keep these names for ever.

namespace revisage::project_format {

inline constexpr std::string_view name = "revisage-project";
inline constexpr int version = 1;
inline constexpr int max_frame_side = 16384;
inline constexpr int max_frame_count = 10'000'000;

template <class Enum, std::size_t Count>
using Names = std::array<std::pair<Enum, std::string_view>, Count>;

inline constexpr Names<Quality, 3> qualities{
    {{Quality::draft, "draft"}, {Quality::standard, "standard"}, {Quality::best, "best"}}};
inline constexpr Names<Method, 3> methods{
    {{Method::automatic, "auto"}, {Method::neural, "neural"}, {Method::classical, "classical"}}};
inline constexpr Names<Layer::Role, 2> roles{
    {{Layer::Role::remove, "remove"}, {Layer::Role::protect, "protect"}}};
inline constexpr Names<Motion, 4> motions{{{Motion::hold, "hold"},
                                           {Motion::interpolate, "interpolate"},
                                           {Motion::follow_object, "object"},
                                           {Motion::stick_to_face, "face"}}};
inline constexpr Names<Reach, 4> reaches{{{Reach::both, "both"},
                                          {Reach::forward, "forward"},
                                          {Reach::backward, "backward"},
                                          {Reach::one_frame, "frame"}}};
inline constexpr Names<Track::End, 4> track_ends{{{Track::End::open, "open"},
                                                  {Track::End::cut, "cut"},
                                                  {Track::End::lost, "lost"},
                                                  {Track::End::stopped, "stopped"}}};
inline constexpr Names<FaceCorrection::Kind, 3> corrections{
    {{FaceCorrection::Kind::add_face, "add"},
     {FaceCorrection::Kind::remove_face, "remove"},
     {FaceCorrection::Kind::move_landmark, "landmark"}}};

/// Each throws Error for a file that would take too much memory to parse.
void check_size(std::uintmax_t bytes);
void check_value_count(std::string_view text);

/// The real folder of a project file, which its relative paths start from.
std::filesystem::path base_folder(const std::filesystem::path& project_file);

}  // namespace revisage::project_format
