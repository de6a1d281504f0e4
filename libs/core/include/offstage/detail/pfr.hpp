#pragma once

// Boost.PFR, set up to compile quickly.

#include <version>

// Without packs in structured bindings, PFR reads 9,000 generated lines in every file. g++ 16 has
// them in C++23 as well, but unlike clang it does not say so.
#if defined(__GNUC__) && __GNUC__ >= 16 && !defined(__clang__) && \
    defined(__cpp_lib_forward_like) && !defined(BOOST_PFR_USE_CPP26)
#define BOOST_PFR_USE_CPP26 1
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wc++26-extensions"
#include <boost/pfr/core.hpp>
#include <boost/pfr/core_name.hpp>
#pragma GCC diagnostic pop
#else
#include <boost/pfr/core.hpp>
#include <boost/pfr/core_name.hpp>
#endif
