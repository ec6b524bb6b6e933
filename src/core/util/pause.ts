/** Lets timers and signal handlers run during a long computation, and throws if the job was cancelled. */
export async function pause(signal?: AbortSignal): Promise<void> {
  if (!signal) return;
  await new Promise((resume) => setTimeout(resume));
  signal.throwIfAborted();
}
