// A net's file is either refused with a cause, or gives finite outputs that no kernel disagrees on.

#include <algorithm>
#include <cmath>
#include <cstring>
#include <offstage/net/detail/kernels.hpp>
#include <string>

#include "random_net.hpp"
#include "target.hpp"

namespace fuzz {
namespace {

using namespace offstage::net;

/// Gives the file the checksum of its data, or nearly every change would end at that check.
Bytes with_checksum(Input input) {
  std::uint64_t length = 0;
  if (is_safetensors(input)) std::memcpy(&length, input.data(), sizeof length);
  if (length == 0 || length > input.size() - sizeof length) return {input.begin(), input.end()};
  std::string header(text_of(input.subspan(sizeof length, length)));
  const Input data = input.subspan(sizeof length + length);
  const std::string key = R"("crc32":")";
  if (const std::size_t found = header.find(key); found != std::string::npos) {
    const std::size_t value = found + key.size();
    header.replace(value, header.find('"', value) - value, std::to_string(testing::crc32(data)));
  }
  return testing::safetensors_file(header, data);
}

std::vector<float> outputs_of(const Net& net, std::size_t positions) {
  std::vector<float> outputs(positions * net.signature().output_size());
  Scratch scratch;
  net.run(testing::random_inputs(net.signature(), positions, 1), outputs, scratch);
  return outputs;
}

}  // namespace

std::vector<Bytes> seeds() {
  return {testing::random_net({{"flat", {5}, 3, 2, true}, 16, 1}, 1).bytes(),
          testing::random_net({{"board", {2, 1, 2}, 3, 2}, 16, 0, 16, 0, 1}, 1).bytes()};
}

bool check(Input input) {
  const Bytes file = with_checksum(input);
  const auto net = Net::load(file);
  if (!net) {
    require(!net.error().empty() && net.error().size() < 600, "a refusal has a short cause");
    return false;
  }
  const std::vector<float> outputs = outputs_of(*net, 5);
  require(std::ranges::all_of(outputs, [](float x) { return std::isfinite(x); }),
          "outputs are finite");
  for (const std::string_view kernel : detail::kernel_names()) {
    detail::prefer_kernel(kernel);
    const std::vector<float> first = outputs_of(Net::load(file).value(), 1);
    require(std::memcmp(first.data(), outputs.data(), first.size() * sizeof(float)) == 0,
            "each kernel gives the same bits for a position alone");
  }
  detail::prefer_kernel({});
  return true;
}

}  // namespace fuzz
