#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "offstage/detail/pfr.hpp"
#include "offstage/handle.hpp"
#include "offstage/shared.hpp"
#include "offstage/wire.hpp"

/// The questions that `type_of` asks about a type.
namespace offstage::detail {

template <class T, template <class...> class Template>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_a<Template<Arguments...>, Template> = true;

template <class T>
inline constexpr bool is_std_array = false;
template <class T, std::size_t N>
inline constexpr bool is_std_array<std::array<T, N>> = true;

template <class T, class... Others>
concept OneOf = (std::same_as<T, Others> || ...);

/// wchar_t is left out because its width and sign vary.
template <class T>
concept Integer =
    std::is_enum_v<T> || (std::is_integral_v<T> && sizeof(T) <= 8 && !OneOf<T, bool, wchar_t>);

template <class T>
concept Map = requires(T map, T::key_type key) {
  typename T::mapped_type;
  map.try_emplace(std::move(key));
};

template <class T>
concept Record = std::is_class_v<T> && std::is_aggregate_v<T>;

template <class T, std::size_t I>
using FieldType = std::remove_reference_t<decltype(boost::pfr::get<I>(std::declval<T&>()))>;

template <class T>
using FieldIndices = std::make_index_sequence<boost::pfr::tuple_size_v<T>>;

/// A bool that has an address, even in a vector.
struct Flag {
  bool value;
};

/// Wire, and the conversions that are built in.
template <class T>
struct Conversion : Wire<T> {};

template <class Allocator>
struct Conversion<std::vector<bool, Allocator>> {
  static std::vector<Flag> to_wire(const std::vector<bool, Allocator>& bits) {
    std::vector<Flag> flags(bits.size());
    for (std::size_t i = 0; i < bits.size(); ++i) flags[i].value = bits[i];
    return flags;
  }
  static std::vector<bool, Allocator> from_wire(const std::vector<Flag>& flags) {
    std::vector<bool, Allocator> bits(flags.size());
    for (std::size_t i = 0; i < flags.size(); ++i) bits[i] = flags[i].value;
    return bits;
  }
};

template <class T>
concept Converted = requires(const T& value) { Conversion<T>::to_wire(value); };

template <class T>
using WireType = std::remove_cvref_t<decltype(Conversion<T>::to_wire(std::declval<const T&>()))>;

/// Whether some value of `T` is sent as nil.
template <class T>
consteval bool may_be_nil() {
  if constexpr (Converted<T>) {
    return may_be_nil<WireType<T>>();
  } else {
    return is_a<T, std::optional> || is_a<T, Shared> || OneOf<T, std::monostate, Handle>;
  }
}

/// Whether every byte of `T` belongs to a number, so that its memory can be sent as it is.
template <class T>
consteval bool is_packed() {
  if constexpr (Converted<T>) {
    return std::is_trivially_copyable_v<T> && sizeof(T) == sizeof(WireType<T>) &&
           is_packed<WireType<T>>();
  } else if constexpr (is_std_array<T>) {
    return std::tuple_size_v<T> > 0 && is_packed<typename T::value_type>();
  } else if constexpr (Record<T>) {
    return []<std::size_t... I>(std::index_sequence<I...>) {
      return (is_packed<FieldType<T, I>>() && ...) &&
             (sizeof(FieldType<T, I>) + ... + 0) == sizeof(T);
    }(FieldIndices<T>{});
  } else {
    return Integer<T> || OneOf<T, float, double>;
  }
}

}  // namespace offstage::detail
