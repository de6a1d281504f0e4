#include "samples.hpp"

#include <ranges>

namespace fuzz {
namespace {

/// No MessagePack value starts with this byte.
constexpr std::array separator{std::byte{0xc1}, std::byte{0xc1}};

}  // namespace

std::vector<Sample> samples() {
  using Table = Shared<Buffer<std::int32_t>>;
  std::vector<Sample> all;
  all.emplace_back(Scalars{true, -100, 300, -5'000'000'000, 70'000, 0.5F, 1e300, {}, "text"});
  all.emplace_back(Containers{
      {true, false}, {1, -1}, {true, "x"}, {{"a", 1}, {"b", {}}}, {{7, {"y"}}, {-7, {}}}});
  all.emplace_back(Tree{"root", {Tree{1, {Tree{}}}, Tree{}}});
  all.emplace_back(Bulk{{1, 2}, {Vertex{}}, decltype(Bulk::tables)({Table({3}), Table()})});
  return all;
}

Steps<Sample> Mirror::run(Sample request, Context& context) {
  context.progress(1, 2);
  co_await context.step();
  co_return std::move(request);
}

Payload encoded(Sample sample, SharedAs shared_as) {
  Result<Payload> payload = encode(type_of<Sample>(), &sample, shared_as);
  require(payload.has_value(), "a value can be encoded");
  return *std::move(payload);
}

std::vector<Attachment> attachments() {
  // The first can be adopted whole, the next two are copied, and the last suits no Buffer.
  return {Attachment(std::vector<std::int32_t>{1, 2}), Attachment(Bytes(16)), Attachment(Bytes()),
          Attachment(Bytes(3))};
}

Bytes join(const std::vector<envelope::Any>& envelopes) {
  Bytes all;
  for (const envelope::Any& each : envelopes) {
    if (!all.empty()) std::ranges::copy(separator, std::back_inserter(all));
    std::ranges::copy(envelope::write(each), std::back_inserter(all));
  }
  return all;
}

std::vector<Message> split(Input input) {
  std::vector<Message> messages;
  for (const auto part : std::views::split(input, separator)) {
    messages.push_back({Bytes(part.begin(), part.end()), attachments()});
  }
  return messages;
}

}  // namespace fuzz
