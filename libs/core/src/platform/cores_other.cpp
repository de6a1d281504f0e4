#include <algorithm>
#include <thread>

#include "offstage/workers.hpp"

int offstage::available_cores() {
  return std::max(static_cast<int>(std::thread::hardware_concurrency()), 1);
}
