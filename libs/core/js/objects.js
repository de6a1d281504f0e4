// JavaScript objects beside messages. The other half is src/web/js_object.cpp.

/** @param {unknown} value */
function offstageIsTransferable(value) {
  const kinds = [
    "ArrayBuffer",
    "MessagePort",
    "OffscreenCanvas",
    "ImageBitmap",
    "VideoFrame",
    "AudioData",
    "ReadableStream",
    "WritableStream",
    "TransformStream",
  ];
  return kinds.some((kind) => kind in globalThis && value instanceof Reflect.get(globalThis, kind));
}

/**
 * Detaches what can be transferred and clones the rest. If it throws, nothing is detached.
 * @param {unknown[]} values
 */
function offstageTakeOver(values) {
  const transfer = /** @type {Transferable[]} */ (values.filter(offstageIsTransferable));
  return structuredClone(values, { transfer: [...new Set(transfer)] });
}

addToLibrary({
  $offstageIsTransferable: offstageIsTransferable,
  $offstageTakeOver__deps: ["$offstageIsTransferable"],
  $offstageTakeOver: offstageTakeOver,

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

  offstage_take_over__deps: ["$Emval", "$offstageTakeOver"],
  offstage_take_over: (object) => {
    try {
      return Emval.toHandle(offstageTakeOver([Emval.toValue(object)])[0]);
    } catch {
      return 0;
    }
  },
});
