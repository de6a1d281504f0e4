#include "bake/command.hpp"
#include "commands.hpp"
#include "offstage/universe/heightfield.hpp"

int main(int argc, char** argv) {
  using namespace offstage;
  const Registry tasks = registry<universe::GenerateHeightfield>();
  cli::Program program("Keeps heavy work off the frame thread.");
  cli::add_registry_commands(program, tasks);
  cli::add_bake(program, tasks);
  return program.run(argc, argv);
}
