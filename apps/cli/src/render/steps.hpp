#pragma once

#include "render/session.hpp"

namespace offstage::cli::script {

/// Performs the steps in order, and blocks until they are done. The error names the first that
/// does not hold, and says why.
Result<void> perform(const std::vector<Step>& steps, Session& session,
                     const std::function<void(const Step&)>& on_step);

}  // namespace offstage::cli::script
