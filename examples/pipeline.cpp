// Loads a level: a file is read beside the workers, parsed on one, and uploaded by the frame.

#include <map>
#include <offstage/offstage.hpp>
#include <string>
#include <thread>

using namespace std::chrono_literals;
using offstage::Job;

namespace {

std::string read_file(const std::string& path) {
  std::this_thread::sleep_for(5ms);  // A slow disk.
  return path == "castle" ? "120" : "";
}

class Meshes {
 public:
  const offstage::Inbox& inbox() const { return pool_.inbox(); }

  /// Gives the mesh's number of triangles.
  Job<int> load(const std::string& path) {
    if (uploaded_.contains(path)) return offstage::ready_job(pool_.inbox(), uploaded_.at(path));

    auto text = pool_.submit([path] { return read_file(path); }, {.blocking = true});
    auto mesh = offstage::after(std::move(text)).submit(pool_, [](const std::string& file) {
      return file.empty() ? 0 : std::stoi(file);
    });
    return mesh.transform([this, path](int triangles) { return uploaded_[path] = triangles; });
  }

  Job<void> check(std::string path) {
    const auto triangles = co_await load(path);
    if (triangles == 0) co_return co_await offstage::failure(path + " is empty");
  }

 private:
  std::map<std::string, int> uploaded_;
  offstage::Pool pool_{offstage::threads({})};
};

}  // namespace

int main() {
  Meshes meshes;
  const bool is_right = meshes.load("castle").get() == 120 && meshes.load("castle").settled() &&
                        meshes.check("castle").get() && !meshes.check("moat").get();
  return is_right ? 0 : 1;
}
