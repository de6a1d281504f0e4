#include <offstage/games/azul_apply.hpp>
#include <offstage/web.hpp>

int main() { return offstage::serve(offstage::registry<offstage::games::AzulApply>()); }
