// Finds a race in a search box by trying seeds, replays it, and shows that a Scope mends it.

#include <cstdio>
#include <offstage/offstage.hpp>
#include <offstage/test_kit.hpp>
#include <string>

using namespace std::chrono_literals;

struct Search {
  static constexpr std::string_view name = "help.search";
  static constexpr int version = 1;
  using Request = std::string;
  using Response = std::string;
  static std::string run(const std::string& text, offstage::Context& /*context*/) {
    return "pages on " + text;
  }
};

struct SearchBox {
  offstage::Pool& pool;
  bool drops_old_searches;
  std::string shown{};
  offstage::Scope searches{};

  void type(const std::string& text) {
    // Without this, a slow answer to an old text can replace the answer to the latest.
    if (drops_old_searches) searches.clear();
    searches.add(pool.submit<Search>(text)).then([this](offstage::Result<std::string> pages) {
      if (pages) shown = std::move(*pages);
    });
  }
};

// Depends on nothing but its arguments.
bool shows_the_latest(std::uint64_t seed, bool drops_old_searches) {
  offstage::test_kit::ManualClock clock;
  offstage::Pool pool{offstage::test_kit::shuffled(offstage::registry<Search>(), seed),
                      {.workers = 3, .clock = clock}};
  SearchBox box{pool, drops_old_searches};
  for (const char* text : {"s", "se", "sea"}) {
    box.type(text);
    pool.pump(1ms);
    clock.advance(16ms);
  }
  pool.drain();
  return box.shown == "pages on sea";
}

int main() {
  int races = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    if (!shows_the_latest(seed, true)) return 1;
    if (shows_the_latest(seed, false)) continue;
    if (++races == 1) std::printf("seed %d shows a stale answer\n", static_cast<int>(seed));
    if (shows_the_latest(seed, false)) return 1;  // It fails the same way each time.
  }
  std::printf("%d of 100 seeds find the race, and none once it is mended\n", races);
  return races > 0 ? 0 : 1;
}
