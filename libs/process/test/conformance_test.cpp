#include <offstage/process.hpp>

#include "conformance/suite.hpp"

namespace test {
namespace {

const PortUnderTest process_port{"process", [] { return processes({WORKER}); },
                                 [] { return processes({WORKER, "desk"}); }};

INSTANTIATE_TEST_SUITE_P(Process, EveryPort, testing::Values(process_port), port_name);
INSTANTIATE_TEST_SUITE_P(Process, EveryConcurrentPort, testing::Values(process_port), port_name);

}  // namespace
}  // namespace test
