#pragma once

#include <cstdint>
#include <memory>

#include "core/face/face_kit.h"
#include "core/nn_interface/inpainter.h"
#include "core/pipeline/removal_job.h"

namespace revisage {

inline constexpr auto face_model_file_name = "face-model.safetensors";
inline constexpr auto inpainter_file_name = "inpainter.safetensors";

/// The user's file of that name if there is one, else the shipped one.
std::filesystem::path model_path(const Resources& resources, const std::string& name);
LandmarkFiles landmark_files(const Resources& resources);

// A model is read once, and again when its file changes. A missing or damaged one is an Error.
std::shared_ptr<const FaceKit> load_face_kit(const Resources& resources);
nn::SharedInpainter load_inpainter(const Resources& resources);

/// Stands for a file in cache keys, by its name, size and time.
std::uint64_t file_fingerprint(const std::filesystem::path& path);

/// Stands for the files of the face kit, the inpainter and the dictionary in cache keys.
std::uint64_t models_fingerprint(const Resources& resources);

}  // namespace revisage
