const MiB = 1024 * 1024;

/** Far above real use. They keep the cost of checking an untrusted definition small. */
export const limits = {
  fileBytes: MiB,
  sourceBytes: 16 * MiB,
  files: 2000,
  promptChars: MiB,
  includeDepth: 8,
  tableDepth: 16,
  agents: 1000,
  pipelines: 200,
  routes: 5000,
  edges: 100_000,
  findings: 200,
} as const;
