// Tells js/generate/ what a worker serves, as a list of words.

#include "web/describe.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "offstage/detail/describe_service.hpp"
#include "offstage/detail/wire/codec.hpp"

extern "C" {
bool offstage_is_describing();
void offstage_describe(const char* word, std::size_t size);
}

namespace offstage::detail {
namespace {

void say(std::string_view word) { offstage_describe(word.data(), word.size()); }
void say(std::size_t number) { say(std::to_string(number)); }

class Describer {
 public:
  void say_tasks(const std::vector<const TaskInfo*>& tasks) {
    say(tasks.size());
    for (const TaskInfo* task : tasks) {
      say(task->name);
      say(static_cast<std::size_t>(task->version));
      say(schema_of(task->request.type(), task->response.type()));
      say_index(task->request.type());
      say_index(task->response.type());
    }
  }

  /// Each type that has been named so far, or is named on the way.
  void say_types() {
    for (std::size_t said = 0; said < types_.size();) say_type(*types_[said++]);
  }

 private:
  void say_index(const Type& type) {
    if (type.kind == Kind::converted) return say_index(type.element());
    const auto index = static_cast<std::size_t>(std::ranges::find(types_, &type) - types_.begin());
    if (index == types_.size()) types_.push_back(&type);
    say(index);
  }

  /// Every type gets the same words, whether they apply to it or not.
  void say_type(const Type& type) {
    say(shape_of(type));
    say(type.length);
    say(type.element != nullptr ? type.element().size : 0);
    for (const TypeOf part : {type.key, type.element})
      part != nullptr ? say_index(part()) : say("");
    say(type.fields.size());
    for (const Field& field : type.fields) {
      say(field.name);
      say_index(field.type());
      say(field.omissible ? "omissible" : "");
    }
  }

  std::vector<const Type*> types_;
};

}  // namespace

bool describe_if_asked(const Registry& registry) {
  if (!offstage_is_describing()) return false;
  const auto& service = RegistryAccess::service(registry);
  Describer describer;
  say(service ? "service" : "pool");
  describer.say_tasks(RegistryAccess::tasks(registry));
  describer.say_tasks(service ? service->events : std::vector<const TaskInfo*>());
  describer.say_types();
  return true;
}

}  // namespace offstage::detail
