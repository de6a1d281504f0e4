#include <offstage/planet/flight.hpp>
#include <offstage/web.hpp>

int main() { return offstage::serve(offstage::planet::tasks()); }
