find_package(Torch REQUIRED)

# Torch would put a folder that does not exist on every program's RPATH.
if(TARGET caffe2::mkl)
  set_target_properties(caffe2::mkl PROPERTIES INTERFACE_LINK_DIRECTORIES "")
endif()
