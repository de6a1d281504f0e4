# Part of ./dev: runs the tests, and counts them.

has() { command -v "$@" >/dev/null; }

# lacking PRESET names Debian's packages that its tests need. Without them they count as skipped.
lacking() {
  [[ $1 != gcc12 ]] || has g++-12 || echo g++-12
  [[ ! $1 =~ ^(web|browsers)$ || -n ${CHROMIUM:-} ]] || has chromium chromium-browser || echo chromium
  [[ $1 != browsers ]] || has firefox-esr || echo firefox-esr
  [[ $1 != browsers ]] || has WebKitWebDriver || echo webkit2gtk-driver
  [[ ! $1 =~ ^(release|browsers)$ ]] || has Xvfb || echo xvfb
  [[ ! $1 =~ ^(web|browsers|windows|clang|aarch64)$ || -d ${GOOGLETEST_SOURCE:-/usr/src/googletest} ]] ||
    echo googletest
  [[ $1 != windows ]] || has x86_64-w64-mingw32-g++-posix || echo g++-mingw-w64-x86-64-posix
  [[ $1 != windows ]] || has wine || echo wine wine64
}

# Writes build/PRESET/report.xml.
test_preset() {
  local report=$PWD/build/$1/report.xml files='web/test/*.test.js'
  mkdir -p "build/$1"
  if [[ $1 == web || $1 == browsers ]]; then
    [[ $1 == web ]] || files='web/test/browsers/*.test.js'
    node --test --test-concurrency=1 --test-timeout=600000 --test-reporter=dot \
      --test-reporter-destination=stdout --test-reporter=junit \
      --test-reporter-destination="$report" "$files"
  elif [[ $1 == train ]]; then
    (set_up_train && "$OFFSTAGE_PYTHON" -m pytest --quiet -p no:cacheprovider trainer/test \
      -o faulthandler_timeout=600 -o faulthandler_exit_on_timeout=true --junit-xml "$report")
  else
    local which=(--test-dir "build/$1" --exclude-regex Gcc12)
    [[ $1 != gcc12 ]] || which=(--test-dir build/release --tests-regex Gcc12)
    ctest "${which[@]}" -j "$jobs" --output-on-failure --progress --no-tests=error \
      --timeout 600 --output-junit "$report"
  fi
}

build_for() {
  case $1 in
    train) (set_up_train) && build release offstage tiny_games ;; # The learner's tests run these.
    browsers) build web ;;
    gcc12) build release rebuild_cache && build release ;; # CMake must find it.
    web) # Its tiles are compared with the command's. One build fills the other's pauses.
      set_up
      build release offstage &
      build web
      wait $!
      ;;
    *) build "$1" ;;
  esac
}

# The browser's tests leave the cores half idle. An error here is met again when its turn comes.
build_meanwhile() {
  renice 19 $BASHPID
  for preset; do [[ $preset == web || $preset == browsers ]] || build_for "$preset"; done
}

run_tests() {
  local presets=("$@") reports=() status=0
  (($#)) || presets=(web release train)
  [[ $* != more ]] || presets=(browsers gcc12 tsan asan clang aarch64)
  debian $(for preset in "${presets[@]}"; do lacking "$preset"; done) || true
  for preset in "${presets[@]}"; do
    build_for "$preset"
    if [[ $preset == web || $preset == browsers ]]; then
      build_meanwhile "${presets[@]}" >/dev/null 2>&1 &
    fi
    reports+=("build/$preset/report.xml")
    test_preset "$preset" || status=1
    wait
  done
  # CTest calls a program that it cannot find skipped, and Node lists no case for a failed parent.
  awk -v status=$status -v RS='<' '
       function fail() { failed++; printf "Failed in %s: %s\n", FILENAME, name }
       /^testcase /{ all++; name = $0; sub(/.* name="/, "", name); sub(/".*/, "", name) }
       /^(failure|error)[ >]/{ fail() }
       /^skipped/{ if (/message="SKIP_|type="skipped"/) skipped++; else fail() }
       END { if (status && !failed) { all++; failed++ }
             printf "%d passed, %d failed, %d skipped\n", all - failed - skipped, failed, skipped }' \
    "${reports[@]}"
  return $status
}

test_windows() {
  export WINEPREFIX=$PWD/.env/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
  debian $(lacking windows)
  # Not -static: g++ 12 then defines type_info's == twice, in C++23 that is not optimised.
  local library
  for library in libstdc++-6 libwinpthread-1; do
    export WINEPATH+="$(dirname "$(x86_64-w64-mingw32-g++-posix -print-file-name=$library.dll)");"
  done
  mkdir -p "$WINEPREFIX"
  # Otherwise each test starts Wine anew, and CTest waits for its services to close their output.
  wineserver --persistent
  trap 'wineserver --kill' EXIT
  wine wineboot >/dev/null 2>&1
  run_tests windows
}
