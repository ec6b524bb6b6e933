// The hot loops are WebAssembly, compiled from kernels/ by scripts/build-kernels.ts into binaries.ts, with their types.
// They work in the memory of a `Heap` (heap.ts), and a `ThreadPool` (thread-pool.ts) spreads their calls over threads.
import { type Kernels, privateMemory } from "./binaries.ts";

export type { Kernels };
export type KernelName = keyof Kernels;
/** The arguments of one call. */
export type KernelCall<Name extends KernelName> = Parameters<Kernels[Name]>;

let compiled: WebAssembly.Module | undefined;

export function compileKernels(base64: string): WebAssembly.Module {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return new WebAssembly.Module(bytes);
}

/** The kernels' code for a private memory. That for a shared one is kept apart, so that only its user carries it. */
export function kernelModule(): WebAssembly.Module {
  compiled ??= compileKernels(privateMemory);
  return compiled;
}

/** Supplies the code for private memory, on a platform that forbids compiling WebAssembly from bytes. */
export function usePrecompiledKernels(module: WebAssembly.Module): void {
  compiled = module;
}

export function bindKernels(module: WebAssembly.Module, memory: WebAssembly.Memory): Kernels {
  // TypeScript cannot see into an instance. `Kernels` is generated from the same source as the module.
  return new WebAssembly.Instance(module, { env: { memory } }).exports as Kernels;
}

/** Calls a kernel by name. One that returns nothing gives 0. */
export function callKernel(kernels: Kernels, name: KernelName, call: ArrayLike<number>): number {
  return Reflect.apply(kernels[name], undefined, call) ?? 0;
}
