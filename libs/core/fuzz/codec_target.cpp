// A payload is either refused with a reason, or gives a value that survives a round trip.

#include "samples.hpp"

namespace fuzz {
namespace {

Result<Sample> decoded(Input bytes, std::vector<Attachment> attached) {
  Sample sample;
  const Result<void> done = decode(type_of<Sample>(), bytes, attached, nullptr, &sample);
  if (!done) return Unexpected(done.error());
  return sample;
}

bool same(const Attachment& a, const Attachment& b) {
  return std::ranges::equal(a.bytes(), b.bytes());
}

}  // namespace

std::vector<Bytes> seeds() {
  std::vector<Bytes> all;
  for (Sample& sample : samples()) all.push_back(encoded(std::move(sample)).bytes);
  return all;
}

bool check(Input input) {
  Result<Sample> value = decoded(input, attachments());
  if (!value) {
    require(value.error().code == ErrorCode::bad_payload && !value.error().message.empty(),
            "a refusal is a bad_payload with a reason");
    return false;
  }
  require(!decoded(input.first(input.size() - 1), attachments()), "a cut payload is refused");

  const Payload first = encoded(*std::move(value));
  Result<Sample> again = decoded(first.bytes, first.attachments);
  require(again.has_value(), "what was encoded decodes");
  const Payload second = encoded(*std::move(again));
  require(first.bytes == second.bytes &&
              std::ranges::equal(first.attachments, second.attachments, same),
          "a round trip keeps every byte");
  return true;
}

}  // namespace fuzz
