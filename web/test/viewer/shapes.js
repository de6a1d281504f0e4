// The viewer's cases on primitives, nodes, skins, morph targets and animation.

import assert from "node:assert/strict";

import { EXTMeshGPUInstancing } from "@gltf-transform/extensions";
import { mat4 } from "gl-matrix";

import { png } from "./png.js";
import { black, blue, everywhere, green, red, Sheet, srgb, white } from "./sheet.js";
import { eventually } from "./viewer.js";

const aboutZ = (degrees) => [
  0,
  0,
  Math.sin((degrees * Math.PI) / 360),
  Math.cos((degrees * Math.PI) / 360),
];
const dot = (sheet, color, attributes) => sheet.square(sheet.unlit(color), attributes, 0.15);

function addTarget(sheet, primitive, name, type, numbers) {
  const accessor = sheet.accessor(type, numbers);
  primitive.addTarget(sheet.document.createPrimitiveTarget().setAttribute(name, accessor));
  return accessor;
}

function addSkin(sheet, joints) {
  const inverses = joints.map((joint) => mat4.invert([], joint.getWorldMatrix()));
  const skin = sheet.document.createSkin().setInverseBindMatrices(sheet.accessor("MAT4", inverses));
  for (const joint of joints) skin.addJoint(joint);
  return skin;
}

export const shapeCases = {
  async "all seven modes are drawn"(viewer) {
    const sheet = new Sheet();
    const ring = [
      [-0.8, -0.8, 0],
      [0.8, -0.8, 0],
      [0.8, 0.8, 0],
      [-0.8, 0.8, 0],
    ];
    const cell = (mode) => [2 * (mode % 4) - 3, mode < 4 ? 1.5 : -1.5];
    for (let mode = 0; mode < 7; ++mode) {
      const POSITION = mode === 5 ? [0, 1, 3, 2].map((at) => ring[at]) : ring;
      // Points and lines with no normals are not lit.
      const material = mode < 4 ? sheet.lit(green) : sheet.unlit(green);
      sheet.add(sheet.primitive(mode, material, { POSITION }), cell(mode));
    }
    await viewer.show(sheet);
    // A corner, the bottom, right and left sides, and the two halves.
    const probes = [
      [-0.8, 0.8],
      [0, -0.8],
      [0.8, 0],
      [-0.8, 0],
      [0.3, -0.3],
      [-0.3, 0.3],
    ];
    const drawn = [];
    for (let mode = 0; mode < 7; ++mode) {
      const [x, y] = cell(mode);
      const colors = await viewer.colorsAt(
        probes.map((at) => [x + at[0], y + at[1]]),
        1,
      );
      drawn.push(colors.map(([, g]) => (g > 120 ? "x" : "-")).join(""));
    }
    assert.deepEqual(drawn, ["x-----", "xx----", "xxxx--", "xxx---", "-xx-x-", "xxxxxx", "xxxxxx"]);
  },

  async "a long line does not shrink the model to a dot"(viewer) {
    const sheet = new Sheet();
    sheet.add(sheet.primitive(1, sheet.unlit(red), { POSITION: [-900, 0, 0, 3, 0, 0] }), [0, 0]);
    await viewer.show(sheet);
    const [[r, g]] = await viewer.colorsAt([[2, 0]], 1);
    assert.ok(r > 120 && g < 5);
    assert.deepEqual(await viewer.leftOut(), ["Lines or points that reach far beyond the rest"]);
  },

  async "backs are hidden unless they are double-sided, also under a mirror"(viewer) {
    const sheet = new Sheet();
    const halves = () => sheet.painted(png([red, green]));
    const one = sheet.add(sheet.square(halves()), [-3, 2]);
    const copy = (x, y) => sheet.add(null, [x, y]).setMesh(one.getMesh());
    copy(-1, 2).setScale([-1, 1, 1]);
    copy(1, 2).setRotation([0, 1, 0, 0]);
    copy(3, 2).setScale([1, 1, -1]);
    sheet
      .add(null, [-3, 0])
      .setScale([-1, 1, 1])
      .addChild(copy(0, 0).setScale([1, -1, 1]));
    sheet.add(sheet.square(halves().setDoubleSided(true)), [-1, 0]).setRotation([0, 1, 0, 0]);
    await viewer.show(sheet);
    await viewer.expect(
      [[-3.4, 2], red],
      [[-1.4, 2], green],
      [[0.6, 2], black],
      [[2.6, 2], black],
      [[-3.4, 0], green],
      [[-1.4, 0], green],
    );
  },

  async "instances are moved, turned, scaled and mirrored within their node"(viewer) {
    const sheet = new Sheet();
    const batch = sheet.document.createExtension(EXTMeshGPUInstancing).createInstancedMesh();
    const turns = [0, 90, 0].flatMap(aboutZ).map((value) => Math.round(32767 * value));
    batch.setAttribute("TRANSLATION", sheet.accessor("VEC3", [-1, 0, 0, 0, 0, 0, 1, 0, 0]));
    batch.setAttribute("ROTATION", sheet.accessor("VEC4", Int16Array.from(turns)));
    batch.setAttribute("SCALE", sheet.accessor("VEC3", [1, 1, 1, 1, 1, 1, -1, 2, 1]));
    const node = sheet.add(sheet.square(sheet.painted(png([red, green])), {}, 0.4), [0, 1]);
    node.setScale([2, 2, 2]).setExtension("EXT_mesh_gpu_instancing", batch);
    await viewer.show(sheet);
    await viewer.expect(
      [[-2.4, 1], red],
      [[0.4, 0.6], red],
      [[-0.4, 1.4], green],
      [[1.6, 2.3], green],
    );
    assert.equal(await viewer.text("#triangles"), "10");
  },

  async "a model far from the origin keeps its shape"(viewer) {
    const sheet = new Sheet();
    sheet.add(dot(sheet, green), [1.5, 0.5]);
    const far = sheet.document.createNode().setTranslation([6.4e7, 6.4e7, 0]);
    for (const node of sheet.scene.listChildren()) far.addChild(node);
    sheet.scene.addChild(far);
    await viewer.show(sheet);
    await viewer.expect([[1.5, 0.5], green]);
  },

  async "morph targets move, tint and turn, by the node's weights or the mesh's"(viewer) {
    const sheet = new Sheet();
    const primitive = dot(sheet, white, { COLOR_0: everywhere(1, 0, 0, 1) });
    addTarget(sheet, primitive, "POSITION", "VEC3", everywhere(2, 0, 0));
    addTarget(sheet, primitive, "POSITION", "VEC3", everywhere(0, 2, 0)).setSparse(true);
    addTarget(sheet, primitive, "COLOR_0", "VEC3", everywhere(-1, 1, 0));
    const mesh = sheet.add(primitive, [-3, 0]).getMesh().setWeights([0.5, 1, 0]);
    sheet.add(null, [0, 0]).setMesh(mesh).setWeights([1, -0.5, 0.5]);

    const grey = sheet.lit([128, 128, 128]);
    const leaning = sheet.square(grey, { NORMAL: everywhere(0, 0, 1) }, 0.4);
    addTarget(sheet, leaning, "NORMAL", "VEC3", everywhere(0, -0.8, -0.4));
    sheet.add(leaning, [-1, -3]).getMesh().setWeights([1]);
    sheet.add(sheet.square(grey, { NORMAL: everywhere(0, -0.8, 0.6) }, 0.4), [0, -3]);
    await viewer.show(sheet);
    const [leant] = await viewer.colorsAt([[0, -3]]);
    await viewer.expect(
      [[-2, 2], red],
      [[2, -1], srgb(0.5, 0.5, 0)],
      [[-3, 0], black],
      [[-1, -3], leant],
    );
  },

  async "a skin follows its joints and not its node, with eight weights and after morphing"(
    viewer,
  ) {
    const sheet = new Sheet();
    const [hip, knee, other] = [
      [1, 0],
      [1, 0],
      [0, 0],
    ].map((at) => sheet.add(null, at));
    hip.addChild(knee);
    const skins = [addSkin(sheet, [other]), addSkin(sheet, [other, hip, knee])];
    const joints = (...four) => sheet.accessor("VEC4", Uint8Array.from(everywhere(...four)), false);
    const hang = (color, skin, attributes) => {
      const primitive = dot(sheet, color, attributes);
      addTarget(sheet, primitive, "POSITION", "VEC3", everywhere(3, 0, 0));
      sheet.add(primitive, [50, 50]).setSkin(skin).setWeights([1]);
    };
    hang(red, skins[1], { JOINTS_0: joints(2, 0, 0, 0), WEIGHTS_0: everywhere(1, 0, 0, 0) });
    hang(blue, skins[0], { JOINTS_0: joints(0, 0, 0, 0), WEIGHTS_0: everywhere(0.8, 0, 0, 0) });
    hang(green, skins[1], {
      JOINTS_0: joints(0, 0, 0, 1),
      WEIGHTS_0: Uint8Array.from(everywhere(0, 0, 0, 128)),
      JOINTS_1: joints(1, 0, 0, 0),
      WEIGHTS_1: Uint8Array.from(everywhere(0, 127, 0, 0)),
    });
    hip.setRotation(aboutZ(90));
    knee.setRotation(aboutZ(90));
    other.setTranslation([0, -2, 0]);
    await viewer.show(sheet);
    await viewer.expect([[0, 1], red], [[3, -2], blue], [[2, 0], green]);
  },

  async "the first animation steps, slides, turns and follows splines, through rows alone"(viewer) {
    const sheet = new Sheet();
    const mover = (color, y = 0) => sheet.add(dot(sheet, color), [0, y]);
    sheet.animate(mover(red), "translation", "STEP", [0, 2, 4], [-3, 3, 0, 0, 3, 0, 3, 3, 0]);
    const slider = mover(green);
    sheet.animate(slider, "translation", "LINEAR", [0.5, 2.5], [-2, 2, 0, 2, 2, 0]);
    const spline = [
      [9, 9, 0],
      [-3, 1, 0],
      [4, 0, 0],
      [-1, 0, 0],
      [1, 1, 0],
      [9, 9, 0],
    ];
    sheet.animate(mover(blue), "translation", "CUBICSPLINE", [0, 4], spline);
    // The second key is negated, so the short way round is not the plain one.
    const arm = sheet.add(null, [0, -3]).addChild(mover(white).setTranslation([3, 0, 0]));
    sheet.animate(
      arm,
      "rotation",
      "LINEAR",
      [0, 4],
      [aboutZ(0), aboutZ(170).map((value) => -value)],
    );
    const growing = mover(red, -2);
    sheet.animate(growing, "scale", "LINEAR", [0, 4], [1, 1, 1, 13, 1, 1]);
    const morphing = dot(sheet, green);
    addTarget(sheet, morphing, "POSITION", "VEC3", everywhere(0, 4, 0));
    addTarget(sheet, morphing, "POSITION", "VEC3", everywhere(4, 0, 0));
    sheet.animate(
      sheet.add(morphing, [-3, -3]),
      "weights",
      "LINEAR",
      [0, 4],
      Uint8Array.of(0, 0, 0, 255),
    );
    sheet.document.createAnimation("Wave");
    sheet.animate(slider, "translation", "STEP", [0, 9], [0, 0, 0, 0, 0, 0]);

    await viewer.show(sheet);
    const switches = await viewer.page.evaluate("switches");
    await viewer.expect(
      [[-3, 3], red],
      [[-2, 2], green],
      [[-3, 1], blue],
      [[3, -3], white],
      [[0.45, -2], black],
    );
    await viewer.seek(1);
    const angle = (42.5 * Math.PI) / 180;
    await viewer.expect(
      [[-3, 3], red],
      [[-1, 2], green],
      [[0.0625, 1], blue],
      [[3 * Math.cos(angle), 3 * Math.sin(angle) - 3], white],
      [[0.45, -2], red],
      [[-2, -3], green],
    );
    await viewer.seek(3);
    await viewer.expect([[0, 3], red], [[2, 2], green]);
    await viewer.page.click("#play");
    await eventually(async () => assert.ok(Number(await viewer.page.inputValue("#time")) < 3));
    await viewer.page.click("#play");
    assert.equal(await viewer.page.evaluate("switches"), switches);
    assert.deepEqual(await viewer.leftOut(), ["1 other animation: Wave"]);
  },

  async "an animation changes which pane is in front, and which side is mirrored"(viewer) {
    const sheet = new Sheet();
    const pane = (color) => sheet.square(sheet.unlit(color, 0.5).setAlphaMode("BLEND"));
    sheet.add(pane(blue), [0, 0]);
    sheet.animate(
      sheet.add(pane(red), [0, 0]),
      "translation",
      "STEP",
      [0, 1],
      [0, 0, 0.2, 0, 0, -0.2],
    );
    const halves = sheet.add(sheet.square(sheet.painted(png([red, green]))), [2, 0]);
    sheet.animate(halves, "scale", "STEP", [0, 1], [1, 1, 1, -1, 1, 1]);
    await viewer.show(sheet);
    await viewer.expect([[0, 0], srgb(0.5, 0, 0.25)], [[1.6, 0], red]);
    await viewer.seek(1);
    await viewer.expect([[0, 0], srgb(0.25, 0, 0.5)], [[1.6, 0], green]);
  },

  async "a bent arm is lit, framed and shadowed as its plate is"(viewer) {
    const sheet = new Sheet();
    for (const node of sheet.scene.listChildren()) node.dispose();
    const grid = Array.from({ length: 13 * 9 }, (_, at) => [
      ((at % 13) * Math.PI) / 6,
      Math.floor(at / 13),
    ]);
    const list = grid.flatMap(([, y], at) =>
      at % 13 < 12 && y < 8 ? [0, 1, 13, 13, 1, 14].map((step) => at + step) : [],
    );
    const share = (y) => Math.min(Math.max((y - 2) / 4, 0), 1);
    const tube = sheet.primitive(
      4,
      sheet.lit([40, 160, 255]).setRoughnessFactor(0.4).setDoubleSided(true),
      {
        POSITION: grid.map(([angle, y]) => [Math.sin(angle), y, Math.cos(angle)]),
        NORMAL: grid.map(([angle]) => [Math.sin(angle), 0, Math.cos(angle)]),
        JOINTS_0: sheet.accessor("VEC4", Uint8Array.from(grid.flatMap(() => [0, 1, 0, 0])), false),
        WEIGHTS_0: grid.map(([, y]) => [1 - share(y), share(y), 0, 0]),
      },
    );
    const [shoulder, elbow] = [sheet.add(null, [0, 0]), sheet.add(null, [0, 4])];
    tube.setIndices(sheet.accessor("SCALAR", Uint32Array.from(list)));
    sheet.add(tube, [0, 0]).setSkin(addSkin(sheet, [shoulder, elbow]));
    sheet.animate(elbow, "rotation", "LINEAR", [0, 1], [aboutZ(0), aboutZ(-100)]);
    assert.equal(await viewer.pick({ "arm.glb": await sheet.glb() }), "");
    await viewer.seek(0.9);
    await viewer.expectPlate("arm");
  },
};
