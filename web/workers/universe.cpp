#include <offstage/universe/tasks.hpp>
#include <offstage/web.hpp>

int main() { return offstage::serve(offstage::universe::tasks()); }
