# The target `torch`. LibTorch's own CMake package would demand the whole CUDA toolkit, though no CUDA code is
# compiled here.
find_path(TORCH_INCLUDE ATen/ATen.h REQUIRED)
foreach(name IN ITEMS torch torch_cpu c10)
  find_library(TORCH_LIBRARY_${name} ${name} REQUIRED)
endforeach()

add_library(torch INTERFACE IMPORTED)
target_include_directories(torch INTERFACE ${TORCH_INCLUDE})
# Nothing calls into libtorch itself, but in a CUDA build it is what loads the GPU's kernels.
target_link_libraries(torch INTERFACE -Wl,--push-state,--no-as-needed ${TORCH_LIBRARY_torch} -Wl,--pop-state
                                      ${TORCH_LIBRARY_torch_cpu} ${TORCH_LIBRARY_c10})
