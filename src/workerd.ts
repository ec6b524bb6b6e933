// The package as Cloudflare's workerd sees it: the browser's interface, with kernels that the platform compiles.
import { usePrecompiledKernels } from "./core/wasm/kernels.ts";
// @ts-expect-error: workerd imports a .wasm file as a WebAssembly.Module. The build puts it beside this file in dist/.
import kernels from "./kernels.wasm";

usePrecompiledKernels(kernels);

export * from "./index.ts";
