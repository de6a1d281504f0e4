#include "offstage/detail/expected.hpp"

const volatile bool offstage::detail::OFFSTAGE_STANDARD_CHECK = true;
