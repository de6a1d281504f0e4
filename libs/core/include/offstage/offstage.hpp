#pragma once

// All of the core but offstage/test_kit.hpp.

#include "offstage/detail/standard.hpp"
// That comes first, so that an old standard gives no other error.
#include "offstage/buffer.hpp"
#include "offstage/compose.hpp"
#include "offstage/context.hpp"
#include "offstage/coroutine.hpp"
#include "offstage/fork_join.hpp"
#include "offstage/handle.hpp"
#include "offstage/inbox.hpp"
#include "offstage/job.hpp"
#include "offstage/pool.hpp"
#include "offstage/port.hpp"
#include "offstage/promise.hpp"
#include "offstage/registry.hpp"
#include "offstage/result.hpp"
#include "offstage/scope.hpp"
#include "offstage/service.hpp"
#include "offstage/shared.hpp"
#include "offstage/source.hpp"
#include "offstage/steps.hpp"
#include "offstage/task.hpp"
#include "offstage/task_group.hpp"
#include "offstage/trace.hpp"
#include "offstage/wire.hpp"
#include "offstage/workers.hpp"
