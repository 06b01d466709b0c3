cmake_minimum_required(VERSION 3.25)
project(Revisage VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(REVISAGE_ASSETS "" CACHE PATH "Folder written by packaging/fetch-assets")

find_package(Threads REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(OpenCV 4.8 REQUIRED COMPONENTS core imgproc imgcodecs dnn video photo)
find_package(Qt6 6.5 REQUIRED COMPONENTS Widgets Svg Test)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libav REQUIRED IMPORTED_TARGET libavformat libavcodec libavutil libswscale libswresample)

# Designated initialisers leave the other members at their defaults on purpose.
# No code reads errno or traps after arithmetic, and saying so lets pixel loops vectorise.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -fno-math-errno -fno-trapping-math)
add_compile_definitions(QT_NO_KEYWORDS)

include(CTest)
include(packaging/cmake/modules.cmake)
include(packaging/cmake/data.cmake)
include(packaging/cmake/desktop.cmake)

add_subdirectory(core)
add_subdirectory(ui)
add_subdirectory(app)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
