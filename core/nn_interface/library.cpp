#include "core/nn_interface/library.h"

#include <string>

#include <dlfcn.h>

namespace revisage::nn {

const Library& library() {
  static const Library* const opened = [] {
    void* handle = dlopen("librevisage_nn.so", RTLD_LAZY);  // Found on the program's own search path.
    const void* table = handle != nullptr ? dlsym(handle, "revisage_nn_library") : nullptr;
    if (table == nullptr) throw Error(std::string("the networks cannot be loaded: ") + dlerror());
    return static_cast<const Library*>(table);
  }();
  return *opened;
}

}  // namespace revisage::nn
