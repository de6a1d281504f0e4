# Cross-compiles with the environment of aarch64.yml, and runs the programs under QEMU.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)

cmake_path(SET tools NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../.env/aarch64)
set(CMAKE_CXX_COMPILER ${tools}/bin/aarch64-conda-linux-gnu-g++)
file(GLOB CMAKE_BUILD_RPATH ${tools}/lib/gcc/aarch64-conda-linux-gnu/*) # libstdc++ is not in the sysroot.
# These are variables, and not flags, so that they reach the worker processes that a test starts.
set(CMAKE_CROSSCOMPILING_EMULATOR env QEMU_EXECVE=${tools}/bin/qemu-execve-aarch64
  QEMU_LD_PREFIX=${tools}/aarch64-conda-linux-gnu/sysroot ${tools}/bin/qemu-execve-aarch64)
