// JavaScript objects beside messages. The other half is src/web/js_object.cpp.

/**
 * @param {unknown} value
 * @param {string[]} kinds
 */
function offstageIsOneOf(value, ...kinds) {
  return kinds.some((kind) => kind in globalThis && value instanceof Reflect.get(globalThis, kind));
}

/**
 * Whether it can be transferred, and cannot be cloned.
 * @param {unknown} value
 */
function offstageCanOnlyMove(value) {
  const streams = ["ReadableStream", "WritableStream", "TransformStream"];
  return offstageIsOneOf(value, "MessagePort", "OffscreenCanvas", ...streams);
}

/** @param {unknown} value */
function offstageIsTransferable(value) {
  const cloneable = ["ArrayBuffer", "ImageBitmap", "VideoFrame", "AudioData"];
  return offstageIsOneOf(value, ...cloneable) || offstageCanOnlyMove(value);
}

addToLibrary({
  $offstageIsOneOf: offstageIsOneOf,
  $offstageCanOnlyMove__deps: ["$offstageIsOneOf"],
  $offstageCanOnlyMove: offstageCanOnlyMove,
  $offstageIsTransferable__deps: ["$offstageIsOneOf", "$offstageCanOnlyMove"],
  $offstageIsTransferable: offstageIsTransferable,

  offstage_text__deps: ["$Emval", "$UTF8ToString"],
  offstage_text: (text) => Emval.toHandle(UTF8ToString(text)),

  offstage_byte_length__deps: ["$Emval"],
  offstage_byte_length: (object) => {
    const value = Emval.toValue(object);
    return value instanceof ArrayBuffer ? Math.min(value.byteLength, 2 ** 31 - 1) : -1;
  },

  offstage_copy_bytes__deps: ["$Emval"],
  offstage_copy_bytes: (buffer, memory) =>
    HEAPU8.set(new Uint8Array(Emval.toValue(buffer)), memory),

  offstage_take_over__deps: ["$Emval", "$offstageIsTransferable"],
  offstage_take_over: (object) => {
    const value = Emval.toValue(object);
    const transfer = offstageIsTransferable(value) ? [value] : [];
    try {
      return Emval.toHandle(structuredClone(value, { transfer }));
    } catch {
      return 0;
    }
  },
});
