#include "bake/command.hpp"
#include "commands.hpp"
#include "offstage/games/azul_apply.hpp"
#include "offstage/games/connect4.hpp"
#include "offstage/universe/heightfield.hpp"
#include "search/serve.hpp"

int main(int argc, char** argv) {
  using namespace offstage;
  const Registry tasks = registry<games::AzulApply, universe::GenerateHeightfield>();
  cli::Program program("Keeps heavy work off the frame thread.");
  cli::add_registry_commands(program, tasks);
  cli::add_bake(program, tasks);
  using search::detail::rules_of;
  cli::add_serve_search(program, {&rules_of<games::Azul>, &rules_of<games::ConnectFour>});
  return program.run(argc, argv);
}
