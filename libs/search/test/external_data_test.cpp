// Models whose weights lie in another file.
#include "onnx/external_data.hpp"

#include <filesystem>
#include <ranges>

#include "net_files.hpp"
#include "platform.hpp"

namespace offstage::search::detail {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

/// The nets in the folders 0 and 6 like those columns best. The working directory is 0.
struct ExternalWeights : NetFiles {
  fs::path home = fs::current_path();

  ExternalWeights() {
    for (const int column : {0, 6}) {
      file(net(column).bytes(), std::to_string(column) + "/net.onnx");
      file(net(column).data(), std::to_string(column) + "/net.onnx.data");
    }
    fs::current_path(folder + "/0");
  }
  ~ExternalWeights() override { fs::current_path(home); }

  static tiny_onnx::Model net(int column, const std::string& data_file = "net.onnx.data") {
    tiny_onnx::Model model = connect4_net(column);
    model.data_file = data_file;
    return model;
  }
  Json favourite() { return client.ask("policy", {{"setup", two_stones}})["action"]; }
  Json favourite_of(const std::string& url) {
    client.ask("init", {{"modelUrl", url}});
    return favourite();
  }
};

TEST_F(ExternalWeights, ComeFromBesideTheModelHoweverItIsNamed) {
  fs::create_symlink("../6/net.onnx", "best.onnx");
  fs::create_symlink("best.onnx", "latest.onnx");
  fs::create_directory_symlink("../6", "run");
  for (const std::string& url : std::vector<std::string>{
           "../6/net.onnx", folder + "/6/net.onnx", "file://" + folder + "/%36/net.onnx",
           "best.onnx", "latest.onnx", "run/net.onnx", "run/../6/net.onnx"}) {
    EXPECT_EQ(favourite_of(url), 6) << url;
  }
  EXPECT_EQ(favourite_of("net.onnx"), 0);
  client.ask("coach", {{"modelUrl", "../6/net.onnx"}});
  EXPECT_EQ(favourite(), 6);
}

TEST_F(ExternalWeights, AreFoundInACacheThatKeepsFilesUnderTheirHashes) {
  fs::create_directory("../snapshot");
  fs::create_symlink(file(net(3).bytes(), "blobs/a1"), "../snapshot/net.onnx");
  fs::create_symlink(file(net(3).data(), "blobs/b2"), "../snapshot/net.onnx.data");
  EXPECT_EQ(favourite_of("../snapshot/net.onnx"), 3);
}

TEST_F(ExternalWeights, AreRefusedIfALinkLeavesTwoToChooseFrom) {
  fs::remove("net.onnx");
  fs::create_symlink("../6/net.onnx", "net.onnx");
  EXPECT_THAT(refusal_of("net.onnx"), HasSubstr("could be net.onnx.data or ../6/net.onnx.data"));
}

TEST_F(ExternalWeights, MayLieInASubfolderAndHaveNoLengths) {
  tiny_onnx::Model model = net(2, "parts/all");
  model.gives_lengths = false;
  file(model.data(), "parts/all");
  EXPECT_EQ(favourite_of(file(model.bytes())), 2);
  const std::size_t total = model.bytes().size() + model.data().size();
  client.ask("init", {{"modelUrl", folder + "/net.onnx"}});
  EXPECT_EQ(client.interim.back()["received"], total);
  EXPECT_EQ(client.interim.back()["total"], total);
}

TEST_F(ExternalWeights, DoNotChangeWithTheirFile) {
  ASSERT_EQ(favourite_of("../6/net.onnx"), 6);
  file("", "6/net.onnx.data");
  EXPECT_EQ(favourite(), 6);
}

TEST_F(ExternalWeights, AreRefusedByNameIfMissingOrShortAndTheOldNetPlaysOn) {
  ASSERT_EQ(favourite_of("net.onnx"), 0);
  const auto names_it = AllOf(StartsWith("model fetch failed: "), HasSubstr("../6/net.onnx.data"));
  fs::resize_file("../6/net.onnx.data", net(6).data().size() - 1);
  EXPECT_THAT(refusal_of("../6/net.onnx"), AllOf(names_it, HasSubstr("cut short")));
  fs::remove("../6/net.onnx.data");
  EXPECT_THAT(refusal_of("../6/net.onnx"), AllOf(names_it, HasSubstr("No such file")));
  EXPECT_EQ(favourite(), 0);
}

TEST_F(ExternalWeights, MayNotLieOutsideTheModelsFolder) {
  for (const std::string& place : {folder + "/0/net.onnx.data", std::string("0/../../weights")}) {
    EXPECT_THAT(refusal_of(net(0, place)), HasSubstr("is not a file in the model's folder"));
  }
}

TEST_F(ExternalWeights, NeverComeFromTheWorkingDirectoryForBareBytes) {
  const auto opens = [](const std::string& bytes) {
    return finish(this_platform().open({"cpu", "cpu"}, std::as_bytes(std::span(bytes))))
        .has_value();
  };
  EXPECT_TRUE(opens(connect4_net().bytes()));
  EXPECT_FALSE(opens(net(6).bytes()));
}

/// A model that is nothing but one external tensor, inside messages with these field numbers.
std::string nested_tensor(const std::vector<int>& path, const std::string& length) {
  using tiny_onnx::field;
  std::string bytes = field(13, field(1, "location") + field(2, "w")) +
                      field(13, field(1, "length") + field(2, length)) + field(14, 1);
  for (const int id : std::views::reverse(path)) bytes = field(id, bytes);
  return bytes;
}

auto edits_of(std::string_view model) {
  return edits_to_embed_data(std::as_bytes(std::span(model)));
}

TEST(EmbeddingData, ReachesConstantsBranchesFunctionsAndSparseTensors) {
  for (const std::vector<int>& path :
       std::vector<std::vector<int>>{{7, 1, 5, 5}, {7, 1, 5, 6, 5}, {25, 7, 5, 5}, {7, 15, 1}}) {
    const std::string model = nested_tensor(path, "300");
    const std::vector<ModelEdit> edits = edits_of(model).value();
    ASSERT_EQ(edits.size(), path.size() + 1);
    EXPECT_EQ(edits.back().data.length, 300);
    for (std::size_t length = 0; length < model.size(); ++length) {
      EXPECT_TRUE(edits_of(model.substr(0, length)).value().empty());
    }
  }
}

TEST(EmbeddingData, RefusesALengthThatIsNoneOrTooLarge) {
  EXPECT_THAT(edits_of(nested_tensor({7, 5}, "-4")).error_or(Error()).message,
              HasSubstr("not a count"));
  for (const char* length : {"1073741824", "18446744073709551615"}) {
    EXPECT_THAT(edits_of(nested_tensor({7, 5}, length)).error_or(Error()).message,
                HasSubstr("the limit"));
  }
}

}  // namespace
}  // namespace offstage::search::detail
