/* global importScripts, workerpool */
importScripts("../../node_modules/workerpool/dist/workerpool.js");

workerpool.worker({ echo: (value) => value });
