#include "stage/vetting.hpp"

#include "offstage/coroutine.hpp"
#include "stage/checker.hpp"

namespace offstage::render::detail {

void rehearse(const gpu::Device& device, StepList& steps, const gpu::View& canvas, RowStore& rows) {
  gpu::Commands commands(device);
  steps.encode(commands, canvas, rows);
  commands.rehearse();
}

Job<void> diagnose(gpu::Device device, std::shared_ptr<Loadout> loadout, gpu::View canvas,
                   RowStore& rows, Error fault) {
  const Recipe& recipe = *loadout->recipe();
  const Plan& plan = *recipe.plan;
  std::vector<Item> suspects;
  for (const List list : {List::buffers, List::textures, List::samplers}) {
    for (const std::uint32_t index : plan.kept(list)) suspects.push_back({list, index});
  }
  const std::size_t resources = suspects.size();
  for (const Call& call : plan.calls) suspects.push_back({List::passes, call.pass});

  // The first `sound` suspects pass together, and the first `faulty` do not.
  std::size_t sound = 0;
  std::size_t faulty = suspects.size() + 1;
  while (sound + 1 < faulty) {
    const std::size_t middle = (sound + faulty) / 2;
    const Result<void> outcome = co_await device.check([&] {
      for (std::size_t i = sound; i < std::min(middle, resources); ++i) {
        try_resource(device, recipe, suspects[i]);
      }
      if (middle <= resources) return;
      Counters unused;
      StepList steps =
          make_steps(device, recipe, loadout->resources(), middle - resources, nullptr, unused);
      rehearse(device, steps, canvas, rows);
    });
    (outcome ? sound : faulty) = middle;
    if (!outcome) fault = outcome.error();
  }
  if (sound == suspects.size()) co_return co_await refuse(invalid, fault.message);
  co_return co_await plan.blame(suspects[sound], invalid, fault.message);
}

}  // namespace offstage::render::detail
