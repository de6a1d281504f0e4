// The other half is src/web/png.cpp.

addToLibrary({
  $offstagePng: {},

  offstage_gpu_load_png__deps: ["$offstagePng"],
  offstage_gpu_load_png: (url, loading) => {
    const decode = async () => {
      const file = await (await fetch(UTF8ToString(url))).blob();
      const bitmap = await createImageBitmap(file, { colorSpaceConversion: "none" });
      const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
      context?.drawImage(bitmap, 0, 0);
      return context?.getImageData(0, 0, bitmap.width, bitmap.height);
    };
    decode()
      .catch(() => undefined)
      .then((image) => {
        offstagePng.image = image;
        _offstage_gpu_png_loaded(loading, image?.width ?? 0, image?.height ?? 0);
      });
  },

  offstage_gpu_take_png__deps: ["$offstagePng"],
  offstage_gpu_take_png: (rgba) => HEAPU8.set(offstagePng.image?.data ?? [], rgba),

  offstage_gpu_print_png: (path, width, height, rgba) => {
    const name = UTF8ToString(path);
    const pixels = new Uint8ClampedArray(HEAPU8.subarray(rgba, rgba + 4 * width * height));
    const canvas = new OffscreenCanvas(width, height);
    canvas.getContext("2d")?.putImageData(new ImageData(pixels, width), 0, 0);
    const reader = new FileReader();
    reader.onload = () => out(`${name} ${reader.result}`);
    canvas.convertToBlob().then((file) => reader.readAsDataURL(file));
  },
});
