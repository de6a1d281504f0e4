#include <offstage/search/cli.hpp>

#include "hearts.hpp"

int main(int argc, char** argv) { return offstage::search::main<Hearts>(argc, argv); }
