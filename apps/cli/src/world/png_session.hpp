#pragma once

#include <png.h>

#include <csetjmp>
#include <new>
#include <stdexcept>
#include <string>

namespace offstage::cli {

/// Owns libpng's state for one file, and turns its errors into exceptions.
class PngSession {
 public:
  enum class Mode : bool { read, write };

  explicit PngSession(Mode mode)
      : mode_(mode),
        png_((mode == Mode::read ? png_create_read_struct : png_create_write_struct)(
            PNG_LIBPNG_VER_STRING, &error_, on_error, [](png_structp, png_const_charp) {})),
        info_(png_create_info_struct(png_)) {
    if (info_ != nullptr) return;
    destroy();
    throw std::bad_alloc();
  }
  PngSession(const PngSession&) = delete;
  ~PngSession() { destroy(); }

  /// Every call of libpng that can fail goes in `steps`, which must own nothing with a destructor.
  /// Throws `std::runtime_error` with libpng's message.
  template <class F>
  void call(const F& steps) {
    // NOLINTNEXTLINE(modernize-avoid-setjmp-longjmp): libpng reports errors in no other way
    if (setjmp(png_jmpbuf(png_)) != 0) throw std::runtime_error(error_);
    steps(png_, info_);
  }

 private:
  static void on_error(png_structp png, png_const_charp message) {
    *static_cast<std::string*>(png_get_error_ptr(png)) = message;
    png_longjmp(png, 1);
  }

  void destroy() {
    if (mode_ == Mode::read) return png_destroy_read_struct(&png_, &info_, nullptr);
    png_destroy_write_struct(&png_, &info_);
  }

  std::string error_;
  Mode mode_;
  png_structp png_;
  png_infop info_;
};

}  // namespace offstage::cli
