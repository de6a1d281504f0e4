#include "pool_flags.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "wire/fault.hpp"

namespace offstage::cli {
namespace {

constexpr auto port_names = std::to_array<std::string_view>({"inline", "thread"});

std::string check_port(const std::string& name) {
  return std::ranges::contains(port_names, name) ? ""
                                                 : detail::unknown_name("port", name, port_names);
}

}  // namespace

void PoolFlags::add_to(CLI::App& command) {
  command.add_option("--port", port, "Where tasks run")
      ->type_name("inline|thread")
      ->check(check_port)
      ->capture_default_str();
  command.add_option("--workers", workers, "How many workers run them")
      ->check(CLI::Range(1, 1024))
      ->capture_default_str();
}

Pool PoolFlags::make_pool(const Registry& registry, PoolOptions options) const {
  options.workers = workers;
  return Pool(port == "inline" ? inlined(registry) : threads(registry), std::move(options));
}

}  // namespace offstage::cli
