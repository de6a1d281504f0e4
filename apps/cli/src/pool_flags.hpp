#pragma once

#include <CLI/App.hpp>
#include <string>

#include "offstage/pool.hpp"
#include "offstage/registry.hpp"

namespace offstage::cli {

/// The flags of every command that uses a pool.
struct PoolFlags {
  std::string port = "thread";
  int workers = default_workers();

  /// Parsing writes to this object, so it must stay where it is.
  void add_to(CLI::App& command);

  /// The flags override their part of `options`.
  Pool make_pool(const Registry& registry, PoolOptions options = {}) const;
};

}  // namespace offstage::cli
