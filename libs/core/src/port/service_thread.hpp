#pragma once

#include <memory>

#include "offstage/registry.hpp"
#include "pool/worker.hpp"

namespace offstage::detail {

/// The thread port's worker for a registry that holds a service.
std::unique_ptr<Worker> make_service_thread(const WorkerSeat& seat, const Registry& registry);

}  // namespace offstage::detail
