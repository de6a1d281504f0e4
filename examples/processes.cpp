// A program that is its own worker, and lives through a task that crashes.

#include <cstdio>
#include <cstdlib>
#include <offstage/offstage.hpp>
#include <offstage/process.hpp>

struct Import {
  static constexpr std::string_view name = "asset.import";
  static constexpr int version = 1;
  using Request = std::string;
  using Response = std::size_t;
  static Response run(const Request& file, offstage::Context& /*context*/) {
    if (file.empty()) std::_Exit(3);  // As another project's parser might.
    return file.size();
  }
};

offstage::Workers on_another_machine() {
  return offstage::processes(
      {"ssh", "-T", "-oBatchMode=yes", "render-box", "offstage", "serve", "tasks"});
}

int main() {
  offstage::serve_if_worker(offstage::registry<Import>());  // In a worker, this does not return.
  offstage::Pool pool{offstage::processes(), {.workers = 1}};

  const auto crashed = pool.submit<Import>("").get();
  if (crashed || crashed.error().code != offstage::ErrorCode::worker_died) return 1;
  std::puts(crashed.error().message.c_str());
  return pool.submit<Import>("mesh").get() == 4U ? 0 : 1;
}
