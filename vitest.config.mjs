export default { test: { include: ["core_ts/test/**/*.test.ts", "web/test/**/*.test.{ts,tsx}"] } };
