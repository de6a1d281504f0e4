#include <offstage/games/azul.hpp>
#include <offstage/games/connect4.hpp>
#include <offstage/search/web.hpp>

int main() {
  return offstage::search::serve<offstage::games::Azul, offstage::games::ConnectFour>();
}
