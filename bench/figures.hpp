#pragma once

#include <chrono>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

namespace bench {

using Clock = std::chrono::steady_clock;

inline double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

inline void expect(bool holds, const char* what) {
  if (!holds) throw std::runtime_error(what);
}

/// What `malloc` has handed out and not had back.
double heap_bytes();

/// The least sample that `share` (0 to 1) of them do not exceed.
double quantile(std::vector<double> samples, double share);
double median(std::vector<double> samples);

/// What a benchmark found: a table, or one flat JSON object with `--json`.
class Figures {
 public:
  /// Exits with status 2 on any other argument.
  Figures(int argc, char** argv);

  void add(std::string key, std::variant<double, std::string> value, std::string meaning);
  /// Adds the flat JSON object of numbers that a script prints, in Node.
  void add_from_script(const std::string& path, const std::string& meaning);
  void print() const;

 private:
  struct Row {
    std::string key;
    std::variant<double, std::string> value;
    std::string meaning;
  };
  std::vector<Row> rows_;
  bool json_ = false;
};

}  // namespace bench
