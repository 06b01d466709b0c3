# Builds core/nn alone, against any LibTorch: for a GPU computer that has no Qt, OpenCV or FFmpeg.
cmake_minimum_required(VERSION 3.18)
project(RevisageNetworks LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)

include(../cmake/torch.cmake)
find_path(JSON_INCLUDE nlohmann/json.hpp REQUIRED)

set(root ${PROJECT_SOURCE_DIR}/../..)
file(GLOB files ${root}/core/base/*.cpp ${root}/core/nn_interface/*.cpp ${root}/core/nn/*.cpp)
add_executable(train_and_check ${root}/tests/speed/train_and_check.cpp ${files})
target_include_directories(train_and_check PRIVATE ${root} ${JSON_INCLUDE})
target_link_libraries(train_and_check PRIVATE torch ${CMAKE_DL_LIBS})
set_target_properties(train_and_check PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
