#pragma once

// What the compiler's name for a type says about it, with no RTTI.

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <source_location>
#include <string_view>

namespace offstage::detail {

/// Whether two types of one name are one type. The worst of a type's parts decides.
enum class NameIs : std::uint8_t {
  unique,
  /// Clang spells a class that is local to a function as it does one of the global namespace.
  perhaps_local,
  /// It is in an anonymous namespace or a function, or is a lambda.
  local,
};

struct TypeName {
  std::uint64_t hash = 0xcbf29ce484222325;
  NameIs is = NameIs::unique;

  /// FNV-1a, a word at a time.
  constexpr TypeName with(std::uint64_t word, NameIs word_is = NameIs::unique) const {
    const std::uint64_t mixed = (hash ^ word) * 0x100000001b3;
    return {mixed ^ (mixed >> 32U), word_is > is ? word_is : is};
  }
};

namespace naming {

template <class T>
constexpr const char* signature() {
  return std::source_location::current().function_name();
}

template <template <class...> class Template>
constexpr const char* template_signature() {
  return std::source_location::current().function_name();
}

template <class T>
constexpr std::string_view spelling() {
  const std::string_view known = signature<double>();
  const std::size_t before = known.find("double");
  const std::string_view text = signature<T>();
  return text.substr(before, text.size() - known.size() + std::string_view("double").size());
}

constexpr bool is_in_word(char c) {
  return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
         static_cast<unsigned char>(c) > 127;
}

constexpr bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  bool found = false;
  for (const std::string_view each : words) found = found || word == each;
  return found;
}

/// Of one word of a spelling, which may be empty, given the characters on either side of it.
constexpr NameIs judge(char before, std::string_view word, char after) {
  if (after == ':' && before != ':') {
    // A scope that is no namespace or class: `f()::`, `f() const::` or `{anonymous}::`.
    if (word.empty() ? before != '>' : is_one_of(word, {"const", "volatile"})) return NameIs::local;
  }
  if ((before == '<' || before == '(') &&
      (word.starts_with("lambda") || word.starts_with("unnamed"))) {
    return NameIs::local;
  }
  // The address of something that may be static: `Of<&x>` or `Of<(& x)>`.
  if (after == '&' && word.empty() && (before == '<' || before == '(')) return NameIs::local;
#ifdef __clang__
  if (!word.empty() && word[0] > '9' && before != ':' && after != ':' && after != '<' &&
      !is_one_of(word,
                 {"bool", "char", "char8_t", "char16_t", "char32_t", "const", "double", "false",
                  "float", "int", "long", "short", "signed", "true", "unsigned", "void"})) {
    return NameIs::perhaps_local;
  }
#endif
  return NameIs::unique;
}

constexpr TypeName read(std::string_view text) {
  TypeName name;
  for (std::size_t at = 0, word = 0; at <= text.size(); ++at) {
    const char c = at < text.size() ? text[at] : ' ';
    NameIs is = NameIs::unique;
    if (!is_in_word(c)) {
      is = judge(word > 0 ? text[word - 1] : ' ', text.substr(word, at - word), c);
      word = at + 1;
    }
    name = name.with(static_cast<unsigned char>(c), is);
  }
  return name;
}

template <template <class...> class Template>
inline constexpr TypeName template_name = [] {
  const TypeName name = read(template_signature<Template>());
  return TypeName{name.hash, name.is == NameIs::local ? NameIs::local : NameIs::unique};
}();

}  // namespace naming

template <class T>
inline constexpr TypeName type_name = naming::read(naming::spelling<T>());

template <class T>
inline constexpr TypeName type_name<const T> = type_name<T>.with('c');

/// By its parts, since g++ spells default arguments or not as each file first wrote them.
template <template <class...> class Template, class... Arguments>
inline constexpr TypeName type_name<Template<Arguments...>> = [] {
  TypeName name = naming::template_name<Template>;
  ((name = name.with(type_name<Arguments>.hash, type_name<Arguments>.is)), ...);
  return name;
}();

static_assert(type_name<int>.hash != type_name<char>.hash,
              "this compiler's source_location leaves out template arguments");

}  // namespace offstage::detail
