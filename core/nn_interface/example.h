#pragma once
// What the networks take and give, as the named tensors of a TensorFile, so that their users need no
// LibTorch header. Each is rows x columns x channels; bytes stand for 0..1. "Masked" is a MaskedImage's four
// channels. Where there are several references, they are stacked from top to bottom.

#include "core/base/tensor_file.h"

namespace revisage::nn {

using Example = TensorFile;

inline constexpr int uv_side = 128;
inline constexpr int training_window_side = 96;

/// Stage I, in UV space.
namespace uv {
inline constexpr auto input = "uv/input";            ///< U_in, masked.
inline constexpr auto valid = "uv/valid";            ///< U_v. U_m is this, less what the input knows.
inline constexpr auto flipped = "uv/flipped";        ///< Masked, and matched in light.
inline constexpr auto model = "uv/model";            ///< U_t.
inline constexpr auto base = "uv/base";              ///< U_in, with U_t joined seamlessly into its gaps.
inline constexpr auto borrowed = "uv/borrowed";      ///< Masked.
inline constexpr auto doubt = "uv/doubt";            ///< Of the borrowed texture.
inline constexpr auto references = "uv/references";  ///< Masked; may be absent.
inline constexpr auto reference_trust = "uv/reference_trust";  ///< One logit for each reference.
inline constexpr auto truth = "uv/truth";                      ///< Masked; for training.
inline constexpr auto output = "uv/output";                    ///< U_out.
inline constexpr auto gates = "uv/gates";                      ///< The output's borrowed and mirrored shares.
inline constexpr auto attention = "uv/attention";  ///< Each reference's weight, at a quarter of the size.
}  // namespace uv

/// Stage II, in a window of the frame.
namespace window {
inline constexpr auto input = "window/input";            ///< Masked.
inline constexpr auto base = "window/base";              ///< The input, with a smooth fill in its gaps.
inline constexpr auto borrowed = "window/borrowed";      ///< Masked.
inline constexpr auto mirrored = "window/mirrored";      ///< Masked.
inline constexpr auto doubt = "window/doubt";            ///< Borrowed error and spread, and mirrored error.
inline constexpr auto references = "window/references";  ///< Masked and aligned; may be absent.
inline constexpr auto face = "window/face";              ///< The back-projection I_bp, masked.
inline constexpr auto skin = "window/skin";              ///< 1 inside the face's oval.
inline constexpr auto uv_places = "window/uv_places";    ///< In -1..1; training renders `face` with it.
inline constexpr auto truth = "window/truth";            ///< Masked; for training.
inline constexpr auto output = "window/output";          ///< I_c.
inline constexpr auto gates = "window/gates";            ///< The output's borrowed, mirrored and face shares.
}  // namespace window

/// The regressor.
namespace face {
inline constexpr int side = 96;
inline constexpr auto crop = "face/crop";                  ///< Masked.
inline constexpr auto coefficients = "face/coefficients";  ///< 257 numbers of about unit variance.
}  // namespace face

}  // namespace revisage::nn
