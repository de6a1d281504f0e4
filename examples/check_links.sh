#!/usr/bin/env bash
# Fails on any link in the manual to a file or a heading that is not there.
set -euo pipefail
cd "$(dirname "$0")/.."
anchors() { sed -nE 's/^#+ //p' "$1" | tr 'A-Z ' 'a-z-' | LC_ALL=C tr -cd 'a-z0-9_\n-'; }

status=0
for page in README.md CHANGELOG.md docs/*.md web/README.md; do
  for link in $(grep -oP '\]\(\K(?!https:)[^) ]+(?=\))' "$page"); do
    file=$(dirname "$page")/${link%%#*}
    [[ $link != \#* ]] || file=$page
    [[ -e $file ]] && { [[ $link != *\#* ]] || grep -qxF -- "${link#*#}" <(anchors "$file"); } && continue
    echo "$page: $link" && status=1
  done
done
exit $status
