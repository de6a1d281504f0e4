// The front page warns of what is missing here, before a demo fails for want of it.

document.querySelector<HTMLElement>("#not-isolated")!.hidden = crossOriginIsolated;
// A page that is not secure has no WebGPU in any browser.
document.querySelector<HTMLElement>("#no-webgpu")!.hidden = "gpu" in navigator || !isSecureContext;
