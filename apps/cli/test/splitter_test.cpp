#include "splitter.hpp"

#include <gmock/gmock.h>

#include <sstream>
#include <vector>

namespace offstage::json {
namespace {

using ::testing::ElementsAre;

std::vector<std::string> split(const std::string& text, std::size_t limit = max_request_bytes) {
  std::istringstream in(text);
  Splitter splitter(in, limit);
  std::vector<std::string> requests;
  while (const auto request = splitter.next()) requests.push_back(request->value_or("(refused)"));
  return requests;
}

TEST(Splitter, DropsByteOrderMarksCarriageReturnsAndBlankLines) {
  EXPECT_THAT(split("\xef\xbb\xbf\r\n{}\r\n \t\n\xef\xbb\xbf[]\n7"), ElementsAre("{}", "[]", "7"));
  EXPECT_THAT(split("{}\r[\r 1\r]\r7\r"), ElementsAre("{}", "[\n 1\n]", "7"));
}

TEST(Splitter, JoinsTheLinesOfARequestHoweverItIsIndented) {
  for (const std::string request :
       {"{\n  \"a\": [\n    {}\n  ]\n}", "{\n\"a\": [\n{},\n{},\n1\n],\n\"b\":\n{}\n}",
        "{\"a\": 1,\n\"b\":\n {}\n}", "{\n  \"a\": \"}\\\"{\\\\\"\n}"}) {
    EXPECT_THAT(split(request + "\n{}"), ElementsAre(request, "{}"));
  }
}

TEST(Splitter, LosesNoLineAfterOneThatIsCutAnywhere) {
  const std::string whole = R"({"a": [{"b": "x\"y"}, true], "c": {}})";
  for (std::size_t length = 1; length < whole.size(); ++length) {
    const std::string cut = whole.substr(0, length);
    EXPECT_THAT(split(std::string(cut).append("\n").append(whole).append("\n{}")),
                ElementsAre(cut, whole, "{}"));
  }
}

TEST(Splitter, KeepsAMalformedPrettyRequestInOnePiece) {
  const std::string request = "{\n  \"a\": oops,\n  \"b\": \"open\n}";
  EXPECT_THAT(split(request + "\n{}"), ElementsAre(request, "{}"));
}

TEST(Splitter, ReadsLinesOfAnyLengthAndRefusesThosePastItsLimit) {
  for (const std::size_t length : {4094, 4095, 4096, 4097, 8190}) {
    const std::string line(length, '1');
    EXPECT_THAT(split(std::string(line).append("\n").append(line), length),
                ElementsAre(line, line));
    EXPECT_THAT(split(line + "\n2", length - 1), ElementsAre("(refused)", "2"));
  }
  EXPECT_THAT(split("[\n 1,\n 2,\n 3\n]\n4", 6), ElementsAre("(refused)", "4"));
}

}  // namespace
}  // namespace offstage::json
