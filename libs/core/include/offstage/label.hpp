#pragma once

/// @file
/// Experimental: this may change in the next release.

namespace offstage {

/// A job's name in statistics, traces and hooks: `{.label = "bake"}`. It is not copied, so it takes
/// only a literal.
class Label {
 public:
  constexpr Label() = default;
  consteval Label(const char* literal) : text_(literal) {}

  /// For other text, which must stay as it is until the job has been delivered.
  static constexpr Label borrowed(const char* text) {
    Label label;
    label.text_ = text;
    return label;
  }

  /// Null if there is none.
  constexpr const char* text() const { return text_; }

 private:
  const char* text_ = nullptr;
};

}  // namespace offstage
