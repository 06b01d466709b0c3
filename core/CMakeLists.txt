revisage_module(base PUBLIC Threads::Threads PRIVATE nlohmann_json::nlohmann_json)

revisage_module(image USES core_base PUBLIC opencv_core opencv_imgproc PRIVATE opencv_imgcodecs)

revisage_module(numeric USES core_base PUBLIC opencv_core Eigen3::Eigen)

revisage_module(media USES core_image PRIVATE PkgConfig::libav)

revisage_module(mask USES core_image PRIVATE opencv_imgcodecs)

revisage_module(exemplar USES core_image core_numeric)

revisage_module(watermark USES core_mask core_numeric)

revisage_module(nn_interface USES core_base PRIVATE ${CMAKE_DL_LIBS})

revisage_module(nn USES core_nn_interface PRIVATE torch)
# LibTorch's headers are slow to compile, and it does the arithmetic: read them once, and optimise little.
set_target_properties(core_nn PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(core_nn PRIVATE -O1)
# The program opens it at run time; see nn_interface/library.h.
set_target_properties(core_base core_nn_interface core_nn PROPERTIES POSITION_INDEPENDENT_CODE ON)
add_library(revisage_nn MODULE $<TARGET_OBJECTS:core_nn>)
target_link_libraries(revisage_nn PRIVATE core_nn_interface torch)
install(TARGETS revisage_nn DESTINATION lib)

revisage_module(face USES core_image core_numeric PRIVATE opencv_dnn)

revisage_module(classical USES core_face PRIVATE opencv_imgcodecs opencv_photo)

revisage_module(borrow USES core_face core_exemplar)

revisage_module(neural USES core_borrow core_nn_interface)
add_dependencies(core_neural revisage_nn)

revisage_module(training USES core_neural core_media PRIVATE nlohmann_json::nlohmann_json)

revisage_module(pipeline USES core_training core_mask core_exemplar core_classical core_watermark)

revisage_module(propagate USES core_borrow core_media core_mask)

revisage_module(project USES core_pipeline core_propagate PRIVATE nlohmann_json::nlohmann_json)
