#include "parts.hpp"

int main(int argc, char** argv) {
  bench::Figures figures(argc, argv);
  bench::race(figures);
  bench::footprint(figures);
  figures.print();
}
