import { spawnSync } from "node:child_process";

import { chromium } from "playwright-core";

export const chromiumPath =
  process.env.CHROMIUM ||
  spawnSync("sh", ["-c", "command -v chromium || command -v chromium-browser"], {
    encoding: "utf8",
  }).stdout.trim();

export const quietFlags = [
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/** These give WebGPU, on SwiftShader. Without them there is no adapter. */
export const webgpuFlags = [
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
];

export const launch = (flags = []) =>
  chromium.launch({ executablePath: chromiumPath, args: [...quietFlags, ...flags] });

/** The options of a test that needs something. In CI it runs regardless, and so fails. */
export const needs = (isThere, what) => ({
  skip: !isThere && process.env.CI !== "true" && `there is no ${what}`,
});

export const needsChromium = needs(chromiumPath, "Chromium on PATH or in $CHROMIUM");
