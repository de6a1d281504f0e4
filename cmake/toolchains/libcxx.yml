# ./dev creates this in .env/libcxx. In .env/native its headers would be in g++'s way.
channels: [conda-forge]
dependencies:
  - libcxx-devel=22.1.2
