#pragma once

#include <QCoreApplication>
#include <filesystem>

namespace revisage::testing {

inline std::filesystem::path data_file(const char* name) {
  return std::filesystem::path(QCoreApplication::applicationDirPath().toStdString()).parent_path() /
         "share/revisage" / name;
}

}  // namespace revisage::testing
