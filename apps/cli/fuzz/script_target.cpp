// A render script is refused with a cause, or its steps are ones that can be performed.

#include <fstream>

#include "render/script.hpp"
#include "support/files.hpp"
#include "target.hpp"

namespace fuzz {
namespace {

using namespace offstage::cli::script;

void check_picture(const offstage::render::Picture& picture) {
  require(!picture.data.empty() &&
              picture.data.size() == std::size_t{4} * picture.width * picture.height,
          "a picture has every pixel");
}

void check_step(const Step& step) {
  if (const auto* pixels = std::get_if<Pixels>(&step.op)) check_picture(pixels->picture);
  if (const auto* request = std::get_if<Request>(&step.op); request != nullptr && request->image) {
    check_picture(*request->image);
  }
  if (const auto* profile = std::get_if<Profile>(&step.op)) {
    for (const Pattern& name : profile->names) name.matches("sky (2 draws)");
  }
}

}  // namespace

std::vector<Bytes> seeds() {
  return {bytes_of(R"json({"canvas":[4,2],"arenaBytes":4096,"needs":["onDemand"],"steps":[
    {"op":"request","type":"compile-graph","graph":"script.json","result":"a","label":"x"},
    {"op":"request","fields":{"name":"t"},"hold":true,"error":"*",
     "image":{"palette":{"█":[1,2,3,4],"b":[0,0,9,9]},"map":["█b","bb"]}},
    {"op":"pending","labels":["x"]},{"op":"commit"},{"op":"replies","labels":["x"]}]})json"),
          bytes_of(R"json({"canvas":[1,1],"arenaBytes":64,"steps":[{"op":"frame"},{"op":"still"},
    {"op":"write","array":"a","row":0,"lane":3,"values":[1,0.5]},
    {"op":"read","array":"a","row":1,"values":[7]},
    {"op":"pixels","tolerance":1,"map":["r"],"palette":{"r":[255,0,0,255]}},
    {"op":"profile","names":["[a-z]+ \\((\\d{1,3}|é) draws\\)"]}]})json")};
}

bool check(Input input) {
  static const test::TemporaryFolder folder;
  const std::filesystem::path path = folder.path / "script.json";
  std::ofstream(path, std::ios::binary) << text_of(input);
  const offstage::Result<Script> script = read_script(path);
  if (!script) {
    require(script.error().message.size() > path.string().size() + 2, "a refusal has a cause");
    return false;
  }
  for (const Step& step : script->steps) check_step(step);
  return true;
}

}  // namespace fuzz
