# ./dev creates this in .env/aarch64.
channels: [conda-forge]
dependencies:
  - gxx_impl_linux-aarch64=15.2.0
  - sysroot_linux-aarch64=2.34
  - qemu-execve-aarch64=10.2.2 # This build also emulates the programs that a program starts.
