#pragma once

// All of the core.

#include "offstage/buffer.hpp"
#include "offstage/context.hpp"
#include "offstage/inbox.hpp"
#include "offstage/job.hpp"
#include "offstage/pool.hpp"
#include "offstage/port.hpp"
#include "offstage/registry.hpp"
#include "offstage/result.hpp"
#include "offstage/scope.hpp"
#include "offstage/shared.hpp"
#include "offstage/steps.hpp"
#include "offstage/task.hpp"
#include "offstage/wire.hpp"
#include "offstage/workers.hpp"
