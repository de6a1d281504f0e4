// Packs messages into batches, and unpacks them. The format is in docs/wire.md.

import {
  offstageCanOnlyMove,
  offstageIsBuffer,
  offstageIsParcel,
  offstageIsTransferable,
} from "./objects.js";

export const OffstageChannel = class {
  /** @type {OffstageEndpoint | undefined} */
  endpoint;
  /** Asks the worker to keep no reply back. */
  prompt = false;
  /** How many jobs the owner has at the worker. */
  held = 0;
  /** Whether the other end has said that it reads a batch's brief form. */
  readsBrief = false;

  /** For each message: its size and its number of attachments, then its envelope. */
  outgoing = new Uint8Array(4096);
  outgoingView = new DataView(this.outgoing.buffer);
  outgoingSize = 0;
  /** @type {unknown[]} */
  cargo = [];
  /** @type {Set<Transferable>} */
  transfer = new Set();

  /** @type {{view: DataView<ArrayBuffer>, at: number, end: number, cargo: unknown[]}[]} */
  arrived = [];
  incomingView = new DataView(new ArrayBuffer(0));
  incomingAt = 0;
  incomingEnd = 0;
  /** Holds the envelopes of many brief batches, each written once. */
  slab = this.incomingView;
  slabUsed = 0;
  /** @type {Iterator<unknown>} */
  incomingCargo = [].values();

  /**
   * @param {OffstageEndpoint} endpoint
   * @param {(data: OffstagePosted) => void} listener
   */
  connect(endpoint, listener) {
    this.endpoint = endpoint;
    /** @param {unknown} data */
    const onMessage = (data) => {
      if (this.endpoint === endpoint) listener(this.speltOut(data));
    };
    if (endpoint.on) endpoint.on("message", onMessage);
    else endpoint.onmessage = (event) => onMessage(event.data);
  }

  /**
   * @param {unknown} data
   * @returns {OffstagePosted}
   */
  speltOut(data) {
    if (!Array.isArray(data)) return data ?? {};
    return { envelopes: data[0], prompt: data[1], cargo: data.slice(2), brief: true };
  }

  /**
   * False, and it is dropped, if its sizes do not add up.
   * @param {OffstagePosted} batch
   */
  accept({ envelopes, cargo, brief }) {
    let [view, at] = [this.slab, this.slabUsed];
    let end;
    if (brief && typeof envelopes === "string") {
      if (at + envelopes.length > view.byteLength) {
        [view, at] = [(this.slab = new DataView(new ArrayBuffer(16384 + envelopes.length))), 0];
      }
      end = this.slabUsed = at + envelopes.length;
      for (let to = at; to < end; ++to) view.setUint8(to, envelopes.charCodeAt(to - at));
    } else if (offstageIsBuffer(envelopes)) {
      [view, at, end] = [new DataView(envelopes), 0, envelopes.byteLength];
    } else {
      return false;
    }
    let [next, attachments] = [at, 0];
    for (; next + 8 <= end; next += 8 + view.getUint32(next, true)) {
      attachments += view.getUint32(next + 4, true);
    }
    if (next !== end || !Array.isArray(cargo) || attachments !== cargo.length) return false;
    this.readsBrief = brief === true;
    this.arrived.push({ view, at, end, cargo });
    return true;
  }

  /** Forgets the endpoint, and all that is on its way in or out. */
  disconnect() {
    this.endpoint = undefined;
    this.arrived = [];
    this.incomingAt = this.incomingEnd;
    this.readsBrief = false;
    this.dropOutgoing();
  }

  /**
   * @param {unknown} object
   * @param {boolean} isLastCopy Otherwise a buffer may have to be sent again, so it is copied.
   */
  queueObject(object, isLastCopy) {
    if (offstageIsParcel(object)) {
      this.cargo.push(object.value);
      for (const part of object.transfer) {
        if (isLastCopy || offstageCanOnlyMove(part)) this.transfer.add(part);
      }
      return;
    }
    this.cargo.push(object);
    if (offstageIsBuffer(object) ? isLastCopy : offstageIsTransferable(object)) {
      this.transfer.add(/** @type {Transferable} */ (object));
    }
  }

  /**
   * @param {Uint8Array} envelope
   * @param {number} attachments
   */
  queueEnvelope(envelope, attachments) {
    const at = this.outgoingSize;
    this.outgoingSize += 8 + envelope.length;
    if (this.outgoingSize > this.outgoing.length) {
      const grown = new Uint8Array(this.outgoingSize + at);
      grown.set(this.outgoing.subarray(0, at));
      this.outgoing = grown;
      this.outgoingView = new DataView(grown.buffer);
    }
    this.outgoingView.setUint32(at, envelope.length, true);
    this.outgoingView.setUint32(at + 4, attachments, true);
    this.outgoing.set(envelope, at + 8);
  }

  dropOutgoing() {
    this.outgoingSize = 0;
    this.cargo = [];
    if (this.transfer.size > 0) this.transfer.clear();
  }

  flush() {
    const { cargo, prompt, held, outgoingSize: size } = this;
    if (size === 0) return;
    const transfer = this.transfer.size > 0 ? [...this.transfer] : undefined;
    this.dropOutgoing();
    // An object with a buffer in it makes a round trip longer than an array with a string.
    const batch =
      this.readsBrief && size <= 512
        ? [
            Reflect.apply(String.fromCharCode, null, this.outgoing.subarray(0, size)),
            prompt,
            ...cargo,
          ]
        : { envelopes: this.outgoing.buffer.slice(0, size), cargo, prompt, held, brief: true };
    this.endpoint?.postMessage(/** @type {OffstagePosted} */ (batch), transfer);
  }

  /** The size of the next envelope that has arrived, or -1. */
  nextSize() {
    while (this.incomingAt === this.incomingEnd) {
      const batch = this.arrived.shift();
      if (!batch) return -1;
      this.incomingView = batch.view;
      this.incomingAt = batch.at;
      this.incomingEnd = batch.end;
      this.incomingCargo = batch.cargo.values();
    }
    return this.incomingView.getUint32(this.incomingAt, true);
  }

  /** That envelope. Its attachments are next in `incomingCargo`. */
  takeEnvelope() {
    const [view, at] = [this.incomingView, this.incomingAt];
    const bytes = new Uint8Array(view.buffer, at + 8, view.getUint32(at, true));
    this.incomingAt += 8 + bytes.length;
    return { bytes, attachments: view.getUint32(at + 4, true) };
  }
};
