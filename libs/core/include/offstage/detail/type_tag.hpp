#pragma once

namespace offstage::detail {

/// Its address stands for `T` where there is no RTTI. It is not const, so no linker merges two.
template <class T>
inline char type_tag;

}  // namespace offstage::detail
