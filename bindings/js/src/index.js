// The package's public names: its classes, and with each file the types that it describes.
/// <reference lib="esnext.disposable" preserve="true" />
export * from "./buff.js";
export * from "./display.js";
export * from "./engine.js";
export * from "./entity.js";
export * from "./errors.js";
export * from "./handle.js";
export * from "./host.js";
export * from "./notices.js";
export * from "./snapshot.js";
export * from "./world.js";
