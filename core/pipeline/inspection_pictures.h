#pragma once

#include "core/neural/hole_filler.h"
#include "core/pipeline/inspection.h"
#include "core/pipeline/job_footage.h"

namespace revisage {

/// All but what Stage I adds.
FaceInspection inspect_face(const FaceKit& kit, const PreparedFrame& frame, const FaceFit& fit);

void add_stage_one(const FaceKit& kit, const FaceEvidence& evidence, const nn::Example& tensors,
                   FaceInspection& face);

/// Draws `area` and `sources` from the inspection's patches.
void add_sources(const VideoFrame& source, Inspection& inspection);

}  // namespace revisage
