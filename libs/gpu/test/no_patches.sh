#!/usr/bin/env bash
# Fails if the project in the folder given holds a patch, or if its build would apply one.
set -euo pipefail

signs() {
  local prune=(-type d \( -name '.?*' -o -name build -o -name node_modules \) -prune -o)
  find "$1/" -mindepth 1 "${prune[@]}" -type f \( -name '*.patch' -o -name '*.diff' \) -print
  find "$1/" -mindepth 1 "${prune[@]}" -type f \
    \( -name CMakeLists.txt -o -name '*.cmake' -o -name package.json -o -name dev \) \
    -exec grep -lE 'PATCH_COMMAND|patch-package|patchedDependencies|git apply|patch -p' {} + || true
}

control=$(mktemp -d)
trap 'rm -r "$control"' EXIT
touch "$control/wgpu.patch"
echo 'PATCH_COMMAND x' >"$control/CMakeLists.txt"
[[ $(signs "$control" | wc -l) == 2 ]] || { echo "planted patches were missed" && exit 1; }
! signs "$1" | grep .
