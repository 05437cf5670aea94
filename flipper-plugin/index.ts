import "./electron/arrays.ts";

export { Component } from "./Component.ts";
export { plugin } from "./plugin.ts";
