# Programs find their data in ../share/revisage, in the build tree and once installed.
set(REVISAGE_DATA ${PROJECT_BINARY_DIR}/share/revisage)

file(GLOB model_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/models/*.safetensors)
foreach(file IN LISTS model_files)
  cmake_path(GET file FILENAME name)
  configure_file(${file} ${REVISAGE_DATA}/models/${name} COPYONLY)
endforeach()

if(REVISAGE_ASSETS)
  file(COPY ${REVISAGE_ASSETS}/models ${REVISAGE_ASSETS}/samples DESTINATION ${REVISAGE_DATA})
else()
  message(WARNING "REVISAGE_ASSETS is not set: the program will need --models, and tests on real faces "
                  "will fail. packaging/fetch-assets makes that folder.")
endif()

install(DIRECTORY ${REVISAGE_DATA} DESTINATION share)
