#include "port/job_values.hpp"

#include "offstage/detail/wire/codec.hpp"
#include "task/catalog.hpp"

namespace offstage::detail {

std::optional<Error> JobValues::convert(Slot from, Slot to, Holds which) {
  const auto type_in = [which](const TaskInfo& task) -> const Type& {
    return (which == Holds::request ? task.request : task.response).type();
  };
  auto payload = encode(type_in(from.task), from.room, SharedAs::value);
  from.clear();
  if (!payload) return in_payload_of(to.task.name, payload.error());
  to.construct(which);
  const auto decoded =
      decode(type_in(to.task), payload->bytes, payload->attachments, nullptr, to.room);
  if (decoded) return std::nullopt;
  to.clear();
  return in_payload_of(to.task.name, decoded.error());
}

}  // namespace offstage::detail
