revisage_module(base PUBLIC Threads::Threads PRIVATE nlohmann_json::nlohmann_json)

revisage_module(image USES core_base PUBLIC opencv_core opencv_imgproc PRIVATE opencv_imgcodecs)

revisage_module(numeric USES core_base PUBLIC opencv_core Eigen3::Eigen)

revisage_module(media USES core_image PRIVATE PkgConfig::libav)

revisage_module(mask USES core_image PRIVATE opencv_imgcodecs)

revisage_module(exemplar USES core_image core_numeric)

revisage_module(watermark USES core_mask core_numeric)

revisage_module(nn USES core_base PRIVATE torch)
# LibTorch's headers are slow to compile, and it does the arithmetic: read them once, and optimise little.
set_target_properties(core_nn PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(core_nn PRIVATE -O1)

revisage_module(face USES core_image core_numeric PRIVATE opencv_dnn)

revisage_module(classical USES core_face PRIVATE opencv_imgcodecs opencv_photo)

revisage_module(borrow USES core_face core_exemplar)

revisage_module(neural USES core_borrow core_nn)

revisage_module(training USES core_neural core_media PRIVATE nlohmann_json::nlohmann_json)

revisage_module(pipeline USES core_training core_mask core_exemplar core_classical core_watermark)

revisage_module(propagate USES core_borrow core_media core_mask)

revisage_module(project USES core_pipeline core_propagate PRIVATE nlohmann_json::nlohmann_json)
