/**
 * Every job that a thread or a `mixtag worker` can run. A module exports `run(input, context: JobContext)`.
 * Input and output are plain data, typed arrays included. A job may run twice, so it has no side effects.
 */
export const JOBS = {
  answer: () => import("./answer.ts"),
  trial: () => import("./trial.ts"),
  learn: () => import("./learn.ts"),
  tag: () => import("./tag.ts"),
  teach: () => import("./teach.ts"),
};

export type JobName = keyof typeof JOBS;
type Run<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>["run"];
export type JobInput<Name extends JobName> = Parameters<Run<Name>>[0];
export type JobOutput<Name extends JobName> = Awaited<ReturnType<Run<Name>>>;
