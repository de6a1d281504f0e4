#pragma once

// Inside a `co_await`, g++ 12 copies each member of a `{...}` and each capture of a lambda bit for
// bit, and destroys both copies. A library cannot undo that, so the same fault is made to stop the
// build: a function that takes such a value has an AwaitGuard as its last, defaulted parameter.

#include <type_traits>

namespace offstage::detail {

struct NoAwaitGuard {};

#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ < 13

/// A union never destroys its member, so only a miscompiled expression calls that destructor.
union AwaitTripwire {
  struct Member {
    Member() noexcept {}
    [[gnu::error(
        "g++ 12 corrupts memory if a request or a lambda that owns some is submitted inside a "
        "co_await. Name the job first: auto job = pool.submit(...); co_await job;")]] ~Member();
  };
  Member member = Member();
  ~AwaitTripwire() {}
};

/// A lambda with captures is the one common class that cannot be assigned.
template <class T>
inline constexpr bool is_struct_or_lambda = std::is_aggregate_v<T> || !std::is_move_assignable_v<T>;

/// Whether it owns memory and is a struct or a lambda, or a container of such.
template <class T>
inline constexpr bool is_miscompiled = false;
template <class T>
  requires std::is_class_v<T> && requires { sizeof(T); }
inline constexpr bool is_miscompiled<T> =
    is_struct_or_lambda<T> && !std::is_trivially_destructible_v<T>;
template <template <class...> class Template, class... Items>
  requires std::is_class_v<Template<Items...>> && requires { sizeof(Template<Items...>); }
inline constexpr bool is_miscompiled<Template<Items...>> =
    !std::is_trivially_destructible_v<Template<Items...>> &&
    (is_struct_or_lambda<Template<Items...>> || (is_miscompiled<Items> || ...));

template <class T>
using AwaitGuard = std::conditional_t<is_miscompiled<T>, AwaitTripwire, NoAwaitGuard>;

#else

template <class T>
using AwaitGuard = NoAwaitGuard;

#endif

}  // namespace offstage::detail
