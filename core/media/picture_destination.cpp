#include <fstream>

#include "core/base/atomic_file.h"
#include "core/media/export_details.h"

namespace revisage {
namespace {

namespace fs = std::filesystem;

/// An Exif segment with the orientation and nothing else. The source's own is not copied: its thumbnail
/// would show what has been removed.
std::string exif_segment(const Orientation& orientation) {
  using namespace std::string_literals;
  const std::string marker_and_length = "\xff\xe1\x00\x22"s;
  const std::string big_endian_header = "Exif\0\0MM\x00\x2a\x00\x00\x00\x08"s;
  const std::string one_orientation_entry = "\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00"s;
  return marker_and_length + big_endian_header + one_orientation_entry +
         static_cast<char>(orientation.exif_code()) + std::string(6, '\0');
}

/// Pictures gather in a hidden folder, and move to their places only when all are there.
class PictureDestination : public Destination {
 public:
  explicit PictureDestination(const ExportPlan& plan) : plan_(plan), name_(staging_neighbour(plan)) {
    std::error_code error;
    fs::create_directory(temporary(), error);
    if (error) throw Error(plan.settings.output, "cannot be written: " + error.message());
  }
  PictureDestination(const PictureDestination&) = delete;
  PictureDestination& operator=(const PictureDestination&) = delete;
  ~PictureDestination() override {
    std::error_code ignored;
    fs::remove_all(temporary(), ignored);
  }

  void write(AVPacket& packet) override {
    std::string bytes(packet.data, packet.data + packet.size);
    const Orientation& orientation = plan_.video->source().orientation;
    if (plan_.details->container.holds_orientation() && orientation != Orientation()) {
      bytes.insert(2, exif_segment(orientation));
    }
    std::ofstream file(staged(static_cast<int>(packet.pts)), std::ios::binary);
    file << bytes;
    file.close();
    if (!file)
      throw Error(plan_.settings.output, "cannot be written: " + std::generic_category().message(errno));
  }

  void finish(const Task& task) override {
    check_output(plan_, plan_.details->sequence ? temporary() : staged(plan_.frames.first), {}, task);
  }

  void commit() override {
    std::error_code error;
    const fs::path folder = plan_.settings.output.parent_path();
    if (!folder.empty()) fs::create_directory(folder, error);
    for (int frame = plan_.frames.first; frame <= plan_.frames.last; ++frame) {
      fs::rename(staged(frame), final_name(frame), error);
      if (error) throw Error(final_name(frame), "cannot be written: " + error.message());
    }
  }

  const fs::path& temporary() const override { return name_.temporary(); }

 private:
  /// A sequence's own folder is made only at the end, so until then its parent is used.
  static fs::path staging_neighbour(const ExportPlan& plan) {
    const fs::path output = fs::absolute(plan.settings.output);
    return fs::exists(output.parent_path()) ? output : output.parent_path();
  }

  fs::path final_name(int frame) const {
    return plan_.details->sequence ? plan_.details->sequence->file(frame) : plan_.settings.output;
  }

  fs::path staged(int frame) const {
    return temporary() / (std::to_string(frame) + plan_.settings.output.extension().string());
  }

  const ExportPlan& plan_;
  AtomicFile name_;
};

}  // namespace

std::unique_ptr<Destination> open_pictures(const ExportPlan& plan) {
  return std::make_unique<PictureDestination>(plan);
}

}  // namespace revisage
