// The suite as a WebAssembly program, which never blocks. Its arguments are the URL of the plates'
// folder, and the prefixes of the cases to run. It reports each as GoogleTest would.

#include <emscripten.h>

#include <algorithm>
#include <cstdio>

#include "support.hpp"

namespace offstage::gpu::test {
namespace {

struct Case {
  std::string name;
  Job<void> (*play)(const Inbox&);
};

std::vector<Case>& cases() {
  static std::vector<Case> all;
  return all;
}

std::string plates;

/// Outside RUN_ALL_TESTS, GoogleTest prints failures and keeps them in one list.
int failures() { return testing::UnitTest::GetInstance()->ad_hoc_test_result().total_part_count(); }

Job<void> play_all(const Inbox& inbox, std::vector<std::string> prefixes) {
  for (const Case& each : cases()) {
    const auto matches = [&](const std::string& prefix) { return each.name.starts_with(prefix); };
    if (std::ranges::none_of(prefixes, matches)) continue;
    std::printf("[ RUN      ] %s\n", each.name.c_str());
    const int before = failures();
    EXPECT_EQ(OUTCOME(each.play(inbox)), "ok");
    std::printf("[ %s ] %s\n", failures() == before ? "      OK" : " FAILED ", each.name.c_str());
  }
  std::puts("[ END      ]");
}

}  // namespace

bool add_case(const char* suite, const char* name, Job<void> (*play)(const Inbox&)) {
  cases().push_back({std::string(suite) + '.' + name, play});
  return true;
}

std::string plates_folder() { return plates; }

Job<void> expect_with_no_adapter(const Inbox& inbox, Job<std::string> (*ask)(const Inbox&),
                                 const char* answer) {
  EM_ASM(navigator.gpu.requestAdapter = function() { return Promise.resolve(null); });
  EXPECT_THAT(AWAIT(ask(inbox)), testing::StartsWith(answer));
  EM_ASM(delete navigator.gpu.requestAdapter);
}

}  // namespace offstage::gpu::test

int main(int argc, char** argv) {
  namespace gpu = offstage::gpu;
  testing::InitGoogleMock(&argc, argv);
  gpu::test::plates = argv[1];
  return gpu::run(gpu::test::play_all(gpu::loop_inbox(), {argv + 2, argv + argc}));
}
