#!/usr/bin/env bash
# Fails on any line of C++ in the manual that no example has, so that its snippets keep compiling.
set -euo pipefail
cd "$(dirname "$0")"
squeeze() { sed -E 's/^ +//; s/ +/ /g'; }
snippets=$(awk '/^```/ { inside = $0 == "```cpp"; next } inside' \
  ../docs/{composition,fly,games,gpu,gpu-tiles,measuring,rendering,search,services,streaming,tasks,testing,threading,warm-up}.md | squeeze)
! grep -vxF -e '// ...' -f <(cat ./*.cpp crowd/main.cpp search/nim.cpp | squeeze) <<<"$snippets"
