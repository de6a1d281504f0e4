// A stream is cut into requests. Each is refused with a reason, or survives a round trip.

#include <sstream>

#include "offstage/detail/json.hpp"
#include "samples.hpp"
#include "splitter.hpp"

namespace fuzz {
namespace {

std::vector<std::string> requests_in(const std::string& text, std::size_t limit) {
  std::istringstream in(text);
  json::Splitter splitter(in, limit);
  std::vector<std::string> requests;
  while (auto request = splitter.next_text()) {
    requests.push_back(*std::move(request));
    require(requests.size() <= text.size(), "each request takes some of the stream");
  }
  return requests;
}

Result<std::string> rewritten(std::string_view text) {
  Sample sample;
  return json::read(type_of<Sample>(), text, &sample).transform([&] {
    return json::write(type_of<Sample>(), &sample).value();
  });
}

}  // namespace

std::vector<Bytes> seeds() {
  std::vector<Bytes> all{bytes_of("[2,\r\n {\"value\": [0, null],\n\"children\": []}\n]")};
  for (const Sample& sample : samples()) {
    all.push_back(bytes_of(json::write(type_of<Sample>(), &sample).value()));
  }
  return all;
}

bool check(Input input) {
  const std::string text(text_of(input));
  requests_in(text, 20);  // For the paths that drop what is too long.
  const std::vector<std::string> requests = requests_in(text, json::max_request_bytes);
  if (json::check(text)) {
    require(requests.size() == 1 && json::check(requests[0]), "valid JSON is one valid request");
    require(requests_in(text + "\n" + text, json::max_request_bytes) ==
                std::vector{requests[0], requests[0]},
            "valid JSON takes nothing from the next request");
  }
  bool accepted = false;
  for (const std::string& request : requests) {
    const Result<std::string> first = rewritten(request);
    accepted = first.has_value();
    require(
        first || (first.error().code == ErrorCode::bad_payload && !first.error().message.empty()),
        "a refusal is a bad_payload with a reason");
    require(!first || rewritten(*first).value_or("") == *first, "a round trip keeps every byte");
  }
  return accepted;
}

}  // namespace fuzz
