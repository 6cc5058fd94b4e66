import load from "../dist/core.js";

await load({ module_or_path: new URL("../dist/core_bg.wasm", import.meta.url) });

export * from "./api.js";
