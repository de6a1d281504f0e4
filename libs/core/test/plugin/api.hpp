#pragma once

// What plugin_test.cpp and its plug-in share. Each has its own copy of the core.

#include <offstage/offstage.hpp>
#include <vector>

/// Only declared, in the global namespace, as a C library's types are. The plug-in defines it.
struct NativeWindow;

namespace plugin {

struct Counter {
  int count = 0;
};

template <class T, class Extra = int>
struct Box {};

using Numbers = offstage::Shared<std::vector<int>>;

/// The two sides each define a task on these.
struct FirstOf {
  Numbers numbers;
};

struct Api {
  offstage::Handle (*counter)(int count);
  offstage::Handle (*window)();
  /// A `Box<char>`, written with its default argument.
  offstage::Handle (*box)();
  /// Of each type that `namesakes` gives in the plug-in.
  std::vector<offstage::Handle> (*namesakes)();
  /// Adds one to the worker's `Counter`.
  void (*count)(offstage::Context& context);
  /// Adds one to the worker's counter of a class that is local to `count_locally`.
  int (*count_locally)(offstage::Context& context);
  offstage::Attachment (*attach)(std::vector<float> numbers);
  Numbers (*share)(int number);
  /// Has "plugin.first", from `FirstOf` to `int`.
  offstage::Registry (*tasks)();
  /// Uses the pool in every way, and leaves a copy of `kept` in the local storage of its threads.
  void (*work)(offstage::Pool& pool, const std::shared_ptr<int>& kept);
};

}  // namespace plugin

extern "C" [[gnu::visibility("default")]] const plugin::Api* plugin_api();
