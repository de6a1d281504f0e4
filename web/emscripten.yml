# ./dev creates this in .env/web. It cannot share an environment with the native clang.
channels: [conda-forge]
dependencies:
  - emscripten=4.0.9
