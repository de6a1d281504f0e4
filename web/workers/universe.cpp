#include <offstage/universe/heightfield.hpp>
#include <offstage/web.hpp>

int main() {
  return offstage::serve(offstage::registry<offstage::universe::GenerateHeightfield>());
}
