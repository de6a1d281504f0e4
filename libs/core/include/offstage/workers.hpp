#pragma once

#include <functional>
#include <memory>

#include "offstage/port.hpp"
#include "offstage/registry.hpp"
#include "offstage/thread_options.hpp"

namespace offstage {
namespace detail {

class WorkerFactory;

}  // namespace detail

/// Where a pool's tasks run. Each function below makes one.
using Workers = std::shared_ptr<const detail::WorkerFactory>;

/// Threads of this process. Values move to them typed, and nothing is encoded.
Workers threads(Registry registry);
/// Throws `std::invalid_argument` for an option that is out of range.
Workers threads(Registry registry, ThreadOptions options);

/// No threads: tasks run inside `pump`, through the same encoding and host loop as a remote
/// worker's. It is for tests and headless runs.
Workers inlined(Registry registry);

/// Workers behind ports of your own. `make` is called with each worker's index.
Workers ports(std::function<std::unique_ptr<Port>(int index)> make);

/// The logical cores that the calling thread may use, given its CPU affinity and a container's
/// quota. It is at least 1. A batch program, which has no frame to protect, wants this many
/// workers.
int available_cores();

/// `available_cores()` less two, from 1 to 8.
int default_workers();

}  // namespace offstage
