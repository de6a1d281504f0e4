#pragma once

#include <cstdint>

#include "offstage/detail/standard.hpp"
#include "offstage/detail/type_name.hpp"

namespace offstage::detail {

/// Its address stands for `T` within one library. It is not const, so no linker merges two.
template <class T>
inline char type_anchor;

/// Each program and shared library has its own.
#if defined(__ELF__) || defined(__APPLE__)
[[gnu::visibility("hidden")]]
#endif
inline char library_anchor;

/// Stands for a type, with no RTTI, and across shared libraries that hide their symbols. Within a
/// library an address decides, and between libraries the type's name. No address is ever followed.
struct TypeId {
  const void* anchor = nullptr;
  const void* library = nullptr;
  /// 0 where another library's type of that name could be another type.
  std::uint64_t name = 0;

  friend bool operator==(const TypeId& a, const TypeId& b) {
    return a.anchor == b.anchor || (a.name == b.name && a.name != 0 && a.library != b.library);
  }
};

/// It takes in the size too, since libraries that know nothing of each other may reuse a name.
template <class T>
consteval TypeId type_id() {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): `T` may be a pointer
  const TypeName name = type_name<T>.with(sizeof(T)).with(alignof(T));
  return {&type_anchor<T>, &library_anchor, name.is == NameIs::unique ? name.hash : 0};
}

/// For a `T` that some files only declare. A name that may be global is taken to be so, as a C
/// library's types are.
template <class T>
consteval TypeId declared_type_id() {
  const TypeName name = type_name<T>;
  return {&type_anchor<T>, &library_anchor, name.is != NameIs::local ? name.hash : 0};
}

}  // namespace offstage::detail
