/** Settings that start a service with its clock this far from ours. */
export function shiftedClock(byMs: number) {
  const script = `const now = Date.now; Date.now = () => now() + ${byMs};`;
  return { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(script)}` };
}
