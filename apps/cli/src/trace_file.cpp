#include "trace_file.hpp"

#include <string>
#include <system_error>

#include "offstage/log.hpp"
#include "output_file.hpp"

namespace offstage::cli {

namespace fs = std::filesystem;

bool TraceFile::is_at(const fs::path& other) const {
  std::error_code missing;
  const auto resolve = [&](const fs::path& path) {
    return fs::weakly_canonical(fs::absolute(path, missing), missing);
  };
  return fs::equivalent(path_, other, missing) || resolve(path_) == resolve(other);
}

Result<void> TraceFile::check(std::span<const CLI::Option* const> files) const {
  if (auto checked = check_replaceable(path_); !checked) return checked;
  const auto clash = [this](const std::string& user) {
    return failure("--trace would overwrite \"" + path_.string() + "\", the file of " + user);
  };
  if (is_at("/dev/stdin")) return clash("standard input");
  if (is_at("/dev/stdout")) return clash("standard output");
  if (is_at("/dev/stderr")) return clash("standard error");
  for (const CLI::Option* flag : files) {
    if (!flag->empty() && is_at(flag->results().back())) return clash(flag->get_name());
  }
  return {};
}

bool TraceFile::write() const {
  if (!trace_) return true;
  const Result<void> written = replace_file(path_, trace_->json());
  if (!written) log_warnings(LogLevel::warning, written.error().message);
  return written.has_value();
}

Result<Exit> TraceFile::record(const Program::Action& action,
                               std::span<const CLI::Option* const> files) {
  if (const Result<void> checked = check(files); !checked) return std::unexpected(checked.error());
  Result<Exit> status;
  try {
    status = action();
  } catch (...) {
    write();
    throw;
  }
  return write() || !status ? status : Exit::failure;
}

}  // namespace offstage::cli
