// The bundle puts this in place of secretlint's profiler, which keeps every mark for the life of the process.
export const secretLintProfiler = { mark(): void {} };
