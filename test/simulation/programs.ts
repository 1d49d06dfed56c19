import { spawnNode } from '../support/processes.js';

export const SEEDS = 200;
export const TIMEOUT_MS = 600_000;

/** The simulation takes over its process's timers, so it runs in one of its own, from the build. */
export async function runProgram(name: 'simulate' | 'hunt', ...options: (string | number)[]) {
  let stdout = '';
  const status = await spawnNode({
    // Nearly all that a seed allocates is soon garbage, so a larger young generation saves most collections.
    args: ['--max-semi-space-size=64', `dist/test/simulation/${name}.js`, ...options.map(String)],
    env: process.env,
    onStdout: (text) => (stdout += text),
    onStderr: (text) => process.stderr.write(text),
  }).exited;
  return { status, stdout };
}
