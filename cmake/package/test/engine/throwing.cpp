// The one file of this project that has exceptions, as a wrapper of another library might.

#include <offstage/offstage.hpp>
#include <stdexcept>

offstage::Job<int> submit_throwing(offstage::Pool& pool) {
  return pool.submit([]() -> int { throw std::runtime_error("thrown"); });
}
