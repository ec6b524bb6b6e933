// The pool loads this with `require`. Node aborts the process if a thread is terminated while it requires an ES module,
// so the thread's code is imported instead.
module.exports = import("./job-thread.js").then((entry) => entry.default);
