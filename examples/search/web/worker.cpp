#include <offstage/search/web.hpp>

#include "../hearts.hpp"

int main() { return offstage::search::serve<Hearts>(); }
