#pragma once

namespace offstage::detail {

/// Its address stands for `T` where there is no RTTI. It is not const, so no linker merges two.
template <class T>
inline char type_tag = 0;  // NOLINT(bugprone-dynamic-static-initializers): 0 is constant

}  // namespace offstage::detail
