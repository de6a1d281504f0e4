// A plug-in that hides its symbols and links its own copy of the core, as an engine's modules do.

#include <dlfcn.h>
#include <gtest/gtest.h>

#include <memory>
#include <stdexcept>

#include "offstage/detail/wire/attachment.hpp"
#include "plugin/api.hpp"
#include "plugin/namesakes.hpp"

namespace plugin {
namespace {

using namespace offstage;

/// Loaded for as long as this lives.
class Plugin {
 public:
  Plugin() : library_(dlopen(PLUGIN, RTLD_NOW | RTLD_LOCAL)) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the text for each thread
    if (library_ == nullptr) throw std::runtime_error(dlerror());
    api_ = reinterpret_cast<decltype(&plugin_api)>(dlsym(library_, "plugin_api"))();
  }
  Plugin(const Plugin&) = delete;
  Plugin& operator=(const Plugin&) = delete;
  ~Plugin() {
    dlclose(library_);
    EXPECT_EQ(dlopen(PLUGIN, RTLD_NOW | RTLD_NOLOAD), nullptr) << "the plug-in is still loaded";
  }

  const Api* operator->() const { return api_; }

 private:
  void* library_;
  const Api* api_ = nullptr;
};

template <int Which>
struct First {
  static constexpr std::string_view name = Which == 0 ? "plugin.first" : "host.first";
  static constexpr int version = 1;
  using Request = FirstOf;
  using Response = int;
  static int run(const Request& request, Context& /*context*/) { return request.numbers->front(); }
};
using PluginsFirst = First<0>;
using HostsFirst = First<1>;

TEST(Plugin, ItsHandleGivesTheTypeThatItHoldsAndNoOther) {
  const Plugin plugin;
  const Handle handle = plugin->counter(7);
  ASSERT_NE(handle.get<Counter>(), nullptr);
  EXPECT_EQ(handle.get<Counter>()->count, 7);
  EXPECT_EQ(handle.get<int>(), nullptr);
  EXPECT_NE(plugin->window().get<NativeWindow>(), nullptr);
  EXPECT_NE(plugin->box().get<Box<char>>(), nullptr);
  EXPECT_EQ(plugin->box().get<Box<int>>(), nullptr);
}

TEST(Plugin, ItsOwnTypesAreNotOursOfTheSameName) {
  const Plugin plugin;
  std::vector<Handle> ours;
  int index = 0;
  for (const Handle& theirs : plugin->namesakes()) EXPECT_FALSE(namesakes(ours, theirs)) << index++;
  EXPECT_TRUE(namesakes(ours, Handle(ours.front())));
}

TEST(Plugin, SharesAWorkersLocalObjectsButNotThoseOfLocalClasses) {
  const Plugin plugin;
  Pool pool(threads({}), {.workers = 1});
  const auto count = [&](Context& context) {
    plugin->count(context);
    plugin->count_locally(context);
    return std::pair(context.local<Counter>().count, count_locally(context));
  };
  EXPECT_EQ(pool.submit(count).get(), std::pair(1, 1));
  EXPECT_EQ(pool.submit(count).get(), std::pair(2, 2));
}

TEST(Plugin, CanBeUnloadedAfterDrainAndLoadedAgain) {
  Trace trace;
  Pool pool(threads(registry<PluginsFirst>()), {.workers = 1, .trace = &trace});
  const auto count = [](Context& context) { return ++context.local<Counter>().count; };
  const auto probe = std::make_shared<int>();
  for (int round = 1; round <= 3; ++round) {
    {
      const Plugin plugin;
      plugin->work(pool, probe);
      pool.drain();
      EXPECT_EQ(probe.use_count(), 1);
    }
    EXPECT_EQ(pool.submit(count).get(), round) << "our own local objects stay";
    EXPECT_NE(trace.json().find("plugin.keep"), std::string::npos);
    EXPECT_EQ(pool.stats().tasks.back().name, "plugin.keep");
    EXPECT_EQ(pool.stats().failed, 0);
  }
}

TEST(Plugin, ItsSharedValuesLeaveTheWorkersCachesOnDrain) {
  Pool pool(inlined(registry<HostsFirst>()), {.workers = 1});
  for (int round = 1; round <= 3; ++round) {
    const Plugin plugin;
    const Numbers numbers = plugin->share(round);
    for (int use = 0; use < 2; ++use) {
      EXPECT_EQ(pool.submit<HostsFirst>({numbers}).get(), round);
      pool.drain();
    }
  }
}

TEST(Plugin, ItsAttachmentIsTakenWithoutACopy) {
  const Plugin plugin;
  const Attachment attachment = plugin->attach({1, 2});
  EXPECT_NE(detail::AttachmentAccess::own_vector(attachment, detail::type_id<float>()), nullptr);
  EXPECT_EQ(detail::AttachmentAccess::own_vector(attachment, detail::type_id<int>()), nullptr);
}

TEST(Plugin, ItsTaskTakesOurRequestWithoutEncodingIt) {
  const Plugin plugin;
  const Registry tasks = plugin->tasks();
  const detail::TaskInfo& theirs = *detail::RegistryAccess::find(tasks, PluginsFirst::name);
  const detail::TaskInfo& ours = detail::task_info<PluginsFirst>;
  ASSERT_NE(theirs.request.type, ours.request.type);
  EXPECT_TRUE(theirs.request.is_same_type(ours.request));
  EXPECT_FALSE(theirs.request.is_same_type(ours.response));
}

TEST(Plugin, ItsTaskAndOursReadOneCachedValue) {
  const Plugin plugin;
  Registry tasks = plugin->tasks();
  ASSERT_TRUE(tasks.add<HostsFirst>());
  Pool pool(inlined(tasks), {.workers = 1});
  const Numbers numbers(std::vector{5});
  EXPECT_EQ(pool.submit<HostsFirst>({numbers}).get(), 5);
  EXPECT_EQ(pool.submit<PluginsFirst>({numbers}).get(), 5);
}

TEST(Plugin, ItsSharedValuesAreNotMistakenForOurs) {
  const Plugin plugin;
  Pool pool(inlined(registry<HostsFirst>()), {.workers = 1});
  const Numbers ours(std::vector{0});
  EXPECT_EQ(pool.submit<HostsFirst>({ours}).get(), 0);
  EXPECT_EQ(pool.submit<HostsFirst>({plugin->share(1)}).get(), 1);
}

TEST(Plugin, ItsSharedValuesHaveOtherIdsWhenItIsLoadedAgain) {
  const auto first_id = [] {
    const Plugin plugin;
    const Numbers numbers = plugin->share(1);
    return reinterpret_cast<const detail::SharedValue&>(numbers).id;
  };
  EXPECT_NE(first_id(), first_id());
}

}  // namespace
}  // namespace plugin
