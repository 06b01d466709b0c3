file(GLOB files CONFIGURE_DEPENDS *.cpp *.h)
add_executable(revisage ${files})
target_link_libraries(revisage PRIVATE CLI11::CLI11 Qt6::Core nlohmann_json::nlohmann_json core_project core_training
                                       ui_window)
target_compile_definitions(revisage PRIVATE REVISAGE_VERSION="${PROJECT_VERSION}")
target_compile_options(revisage PRIVATE -O1)  # Nothing here is hot, and CLI11 is slow to optimise.
install(TARGETS revisage)
