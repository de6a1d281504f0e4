// A message is either refused with a reason, or gives an envelope that survives a round trip.

#include "samples.hpp"

namespace fuzz {

std::vector<Bytes> seeds() {
  using namespace envelope;
  const Bytes payload = encoded(std::move(samples().at(1))).bytes;
  return {write(Request{1, "task", 2, "0123456789abcdef", payload}),
          write(Cancel{300}),
          write(Interrupt{70'000}),
          write(Share{5'000'000'000, payload}),
          write(Forget{1}),
          write(Ready{{"one", "two"}, protocol}),
          write(envelope::Progress{1, 2, 3}),
          write(Success{1, payload, 0.25}),
          write(Failure{1, {ErrorCode::timed_out, "why", "DETAIL"}}),
          write(Event{"event", 1, "0123456789abcdef", payload})};
}

bool check(Input input) {
  const auto first = envelope::read(input);
  if (!first) {
    require(!first.error().message.empty(), "a refusal has a reason");
    return false;
  }
  require(!envelope::read(input.first(input.size() - 1)), "a cut message is refused");

  const Bytes written = envelope::write(*first);
  const auto second = envelope::read(written);
  require(second && second->index() == first->index(), "what was written reads as the same kind");
  require(envelope::write(*second) == written, "a round trip keeps every byte");
  return true;
}

}  // namespace fuzz
