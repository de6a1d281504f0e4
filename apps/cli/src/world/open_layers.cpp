#include "world/open_layers.hpp"

#include <algorithm>
#include <filesystem>
#include <format>
#include <numbers>

#include "offstage/process.hpp"

namespace offstage::cli {
namespace {

auto refusal(const std::string& source, const std::string& cause) {
  return failure(
      std::format("cannot use the elevation data \"{}\": {}", elevation::name_of(source), cause));
}

std::string cause_of(const Error& error, const std::string& source) {
  std::string cause = error.message;
  const std::string prefix = elevation::name_of(source) + ": ";
  if (cause.starts_with(prefix)) cause.erase(0, prefix.size());
  if (error.detail == elevation::needs_range) cause += ". Give --elevation-range=BLACK,WHITE";
  if (error.detail == elevation::needs_near) cause += ", with --at, --probe or --bounds";
  return cause;
}

}  // namespace

Result<Pool> start_readers(const World& world, const Inbox& inbox) {
  const auto program =
      std::filesystem::read_symlink("/proc/self/exe").parent_path() / "offstage-elevation";
  if (!exists(program)) {
    const auto& [source, why] = world.layers.front();
    return refusal(source,
                   std::format("it needs the program offstage-elevation beside this one, which is "
                               "built with GDAL: ./dev build offstage_elevation_reader. Without "
                               "that, only one grey PNG of the whole globe is read, and {}",
                               why.message));
  }
  const bool has_urls = std::ranges::any_of(
      world.layers, [](const auto& layer) { return elevation::is_url(layer.first); });
  return Pool(processes({program}), elevation::reader_options(&inbox, has_urls));
}

Result<std::vector<universe::Layer>> open_layers(Pool& readers, const World& world) {
  const Shared<universe::ElevationMap>& globe = world.surface.elevationMap;
  elevation::Options options = world.reading;
  options.radius = world.surface.grammar.meanRadius;
  std::vector<Job<elevation::OpenedLayer>> jobs;
  jobs.reserve(world.layers.size());
  for (const auto& [source, why] : world.layers)
    jobs.push_back(elevation::open(readers, source, options));

  std::vector<universe::Layer> layers;
  bool used_range = static_cast<bool>(globe);
  for (std::size_t k = 0; k < jobs.size(); ++k) {
    const std::string& source = world.layers[k].first;
    Result<elevation::OpenedLayer> layer = jobs[k].get();
    if (!layer && !readers.available()) {
      return refusal(source, "offstage-elevation cannot run (" + layer.error().message +
                                 "). It needs GDAL, which an installed command looks for in a "
                                 "conda environment at lib/offstage/gdal. To make that, see "
                                 "\"The installed command\" in the manual's packages.md");
    }
    if (!layer) return refusal(source, cause_of(layer.error(), source));
    used_range = used_range || layer->used_range;
    if (const double most = std::max(layer->highest, -layer->lowest); most > 30e3) {
      log_warnings(LogLevel::warning,
                   std::format("\"{}\" has a height of {:.0f} km. Check its unit, or its encoding",
                               elevation::name_of(source), most / 1000));
    }
    if (globe && layer->pixel_metres > std::numbers::pi * options.radius / globe->height) {
      log_warnings(LogLevel::warning,
                   std::format("\"{}\" is hidden by the finer PNG of the whole globe",
                               elevation::name_of(source)));
    } else {
      layers.push_back(*std::move(layer));
    }
  }
  if (options.range && !used_range) {
    log_warnings(
        LogLevel::warning,
        "--elevation-range is not used, since the data has units of its own. If a sidecar's are "
        "wrong, as after gdal_translate -scale, delete Offset, Scale and UnitType from it");
  }
  return layers;
}

}  // namespace offstage::cli
