// The least that a user writes. main.cpp times the compiling of it.

#include <offstage/offstage.hpp>

int main() {
  offstage::Pool pool{offstage::threads({})};
  return pool.submit([] { return 0; }).get().value_or(1);
}
