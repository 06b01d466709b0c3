file(GLOB support_files CONFIGURE_DEPENDS support/*.cpp support/*.h)
add_library(test_support STATIC ${support_files})
target_link_libraries(test_support PUBLIC Qt6::Test Qt6::Widgets core_media)
find_program(FFMPEG_PROGRAM ffmpeg REQUIRED)
find_program(FFPROBE_PROGRAM ffprobe REQUIRED)
target_compile_definitions(test_support PRIVATE FFMPEG_PROGRAM="${FFMPEG_PROGRAM}"
                                                FFPROBE_PROGRAM="${FFPROBE_PROGRAM}")

# revisage_tests(FOLDER libraries...) builds the test classes of tests/FOLDER into bin/test_FOLDER.
function(revisage_tests folder)
  file(GLOB files CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
  add_executable(test_${folder} ${files})
  target_link_libraries(test_${folder} PRIVATE test_support ${ARGN})
  target_compile_options(test_${folder} PRIVATE -O1)  # Test code need only compile quickly.
  revisage_use_moc(test_${folder})
  add_test(NAME ${folder} COMMAND test_${folder})
  set_tests_properties(${folder} PROPERTIES TIMEOUT 600)
endfunction()

revisage_tests(base core_base)
revisage_tests(media core_media)
revisage_tests(image core_image)
revisage_tests(mask core_mask opencv_imgcodecs)
revisage_tests(numeric core_numeric)
revisage_tests(exemplar core_exemplar)
revisage_tests(project core_project)

find_package(Qt6 REQUIRED COMPONENTS Network)
revisage_tests(app core_project Qt6::Network)
add_dependencies(test_app revisage)
add_subdirectory(fuzz)
revisage_tests(watermark core_pipeline)
revisage_tests(classical core_pipeline)
revisage_tests(nn core_nn torch)
revisage_tests(pipeline core_pipeline)

add_executable(train_and_check speed/train_and_check.cpp)
target_link_libraries(train_and_check PRIVATE core_nn)

add_library(editor_driver STATIC editor_driver/editor_driver.cpp)
target_link_libraries(editor_driver PUBLIC test_support ui_window)
target_compile_options(editor_driver PUBLIC -O1)
revisage_tests(editor editor_driver)
target_sources(test_editor PRIVATE watermark/scenes.cpp)
add_dependencies(test_editor revisage)
add_executable(editor_benchmark EXCLUDE_FROM_ALL editor_benchmark/editor_benchmark.cpp
                                                 editor_benchmark/preview_benchmark.cpp)
target_link_libraries(editor_benchmark PRIVATE editor_driver)
revisage_use_moc(editor_benchmark)
