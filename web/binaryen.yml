# ./dev creates this in .env/binaryen. The version that Emscripten's package pins cannot link at -O2.
channels: [conda-forge]
dependencies:
  - binaryen=121
