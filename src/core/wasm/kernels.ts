// The hot loops are WebAssembly, compiled from kernels/ by scripts/build-kernels.ts into binaries.ts, with their types.
// They work in the memory of a `Heap` (heap.ts), and a `ThreadPool` (thread-pool.ts) spreads their calls over threads.
import { type Kernels, privateMemory, sharedMemory } from "./binaries.ts";

export type { Kernels };
export type KernelName = keyof Kernels;
/** The arguments of one call. */
export type KernelCall<Name extends KernelName> = Parameters<Kernels[Name]>;

const modules = new Map<boolean, WebAssembly.Module>();

function fromBase64(text: string): BufferSource {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

/** The kernels' code, for a memory that threads share or for a private one. */
export function kernelModule(shared: boolean): WebAssembly.Module {
  const module = modules.get(shared) ?? new WebAssembly.Module(fromBase64(shared ? sharedMemory : privateMemory));
  modules.set(shared, module);
  return module;
}

/** Supplies the code for private memory, on a platform that forbids compiling WebAssembly from bytes. */
export function usePrecompiledKernels(module: WebAssembly.Module): void {
  modules.set(false, module);
}

export function bindKernels(module: WebAssembly.Module, memory: WebAssembly.Memory): Kernels {
  // TypeScript cannot see into an instance. `Kernels` is generated from the same source as the module.
  return new WebAssembly.Instance(module, { env: { memory } }).exports as Kernels;
}

/** Calls a kernel by name. One that returns nothing gives 0. */
export function callKernel(kernels: Kernels, name: KernelName, call: ArrayLike<number>): number {
  return Reflect.apply(kernels[name], undefined, call) ?? 0;
}
