#pragma once

// Chooses what `Result` is made of, and has the linker check that the library chose the same.

#include <version>

#include "offstage/detail/standard.hpp"

#ifdef __cpp_lib_expected
#include <expected>
#define OFFSTAGE_EXPECTED_NAMESPACE std
#define OFFSTAGE_STANDARD_CHECK this_file_is_cpp23_so_offstage_must_be_built_as_cpp23
#elif __has_include(<tl/expected.hpp>)
#include <tl/expected.hpp>
#define OFFSTAGE_EXPECTED_NAMESPACE tl
#define OFFSTAGE_STANDARD_CHECK this_file_is_cpp20_so_offstage_must_be_built_as_cpp20
#else
#error "As C++20 Offstage needs tl/expected.hpp. In CMake, set OFFSTAGE_CXX_STANDARD to 20"
#include <tl/expected.hpp>  // This stops the compiler.
#endif

namespace offstage::detail {

using OFFSTAGE_EXPECTED_NAMESPACE::expected;
using OFFSTAGE_EXPECTED_NAMESPACE::unexpected;

/// The library defines only the one for its own standard. A return type is no part of a symbol's
/// name, so without this a file of the other standard could link, and misread every `Result`.
extern const volatile bool OFFSTAGE_STANDARD_CHECK;

/// A volatile read as the program starts, which no optimiser or linker may drop.
[[maybe_unused]] static const bool standard_is_checked = OFFSTAGE_STANDARD_CHECK;

}  // namespace offstage::detail
