#pragma once

// MSVC leaves __cplusplus at 1997 unless it is asked not to.
#if __cplusplus < 202002L && !(defined(_MSVC_LANG) && _MSVC_LANG >= 202002L)
#error "Offstage needs C++20 or later"
// g++ and clang go on after an #error, to hundreds more. A file that does not exist stops them.
#include "stopping here, since Offstage needs C++20 or later"
#endif
