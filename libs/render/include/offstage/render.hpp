#pragma once

#include "offstage/render/graph.hpp"
#include "offstage/render/renderer.hpp"
#include "offstage/render/reports.hpp"
#include "offstage/render/rows.hpp"
#include "offstage/render/window.hpp"
