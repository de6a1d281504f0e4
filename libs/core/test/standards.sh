#!/usr/bin/env bash
# usage: standards.sh CASE STANDARD LIBRARY COMPILER FLAG..., where LIBRARY was built as STANDARD.
set -euo pipefail
standard=$2 library=$3 compiler=("${@:4}")
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

# program HEADER only submits a lambda, so it calls nothing of the library's that returns a Result.
program() {
  echo "#include <offstage/$1.hpp>
    int main() { offstage::Pool{offstage::threads({})}.submit([] {}); }" >"$folder/main.cpp"
}

build() { "${compiler[@]}" "$@" "$folder/main.cpp" "$library" -pthread -o "$folder/main" 2>&1; }

MixingThemIsALinkError() {
  local other=$((standard == 20 ? 23 : 20)) said
  program offstage
  if said=$(build -std=c++$other -O2 -fdata-sections -Wl,--gc-sections); then
    echo "It linked." && exit 1
  fi
  echo "$said"
  [[ $said == *undefined*offstage_must_be_built_as_cpp$other* ]]
}

AnOlderOneStopsAtOneMessage() {
  local said
  for header in offstage process test_kit; do
    program $header
    said=$(build -std=c++17 -fsyntax-only | grep -E '(error|warning):' || true)
    echo "$said"
    # The second line is the compiler's own, as it stops.
    [[ $said == *'Offstage needs C++20 or later"'$'\n'*'fatal error: '*'stopping here'* ]]
    [[ $(wc -l <<<"$said") == 2 ]]
  done
}

"$1"
