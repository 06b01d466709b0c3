# libFuzzer programs for the readers of our own formats. `./run fuzz` builds them with Clang and runs them.

function(revisage_fuzzer name)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${name}_fuzzer.cpp fuzzing.cpp)
  target_link_libraries(fuzz_${name} PRIVATE ${ARGN})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  target_compile_definitions(fuzz_${name} PRIVATE MODEL_FOLDER="${PROJECT_SOURCE_DIR}/models")
endfunction()

revisage_fuzzer(project core_project)
revisage_fuzzer(tensor_file core_base)
revisage_fuzzer(face_model core_face)
revisage_fuzzer(nal_units core_media)
revisage_fuzzer(matte core_watermark)
revisage_fuzzer(dictionary core_classical)
revisage_fuzzer(weights core_nn)
