import { readFile } from "node:fs/promises";

/**
 * Whether the processor has an instruction for dot products of bytes: x86's VNNI, or Arm's. Without one, 8 bits are
 * little or no quicker than floats. Of x86 systems only Linux tells.
 */
export async function multipliesBytes(): Promise<boolean> {
  if (process.platform === "darwin") return process.arch === "arm64";
  const features = await readFile("/proc/cpuinfo", "utf8").catch(() => "");
  return /\b(?:avx512_vnni|avx_vnni|asimddp)\b/.test(features);
}
