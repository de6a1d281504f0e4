// The package's worker. Each message that it posts also has `alive`: how many buffers and textures
// it has made and not destroyed.

import "../../dist/render/worker.js";

const alive = new Set();

for (const [name, Type] of [
  ["createBuffer", GPUBuffer],
  ["createTexture", GPUTexture],
]) {
  const create = GPUDevice.prototype[name];
  GPUDevice.prototype[name] = function (descriptor) {
    const made = create.call(this, descriptor);
    alive.add(made);
    return made;
  };
  const { destroy } = Type.prototype;
  Type.prototype.destroy = function () {
    alive.delete(this);
    destroy.call(this);
  };
}

const post = self.postMessage.bind(self);
self.postMessage = (message, transfer) => post({ ...message, alive: alive.size }, transfer);
