#pragma once

#include <emscripten/val.h>

#include "offstage/detail/wire/attachment.hpp"

namespace offstage::detail {

using emscripten::EM_VAL;
using emscripten::val;

/// Adopts the reference.
Attachment attachment_of(EM_VAL object);

/// Null if the attachment is bytes in this program's memory. It keeps its reference.
EM_VAL object_in(const Attachment& attachment);

}  // namespace offstage::detail
