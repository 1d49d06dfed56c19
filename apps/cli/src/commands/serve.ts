import type { Command } from 'commander';
import { dataOption, type DeploymentFlags, print, settingsFrom } from '../deployment.js';

export function addServeCommand(program: Command): void {
  program
    .command('serve')
    .description('run the API, the projections and the jobs in one process')
    .addOption(dataOption())
    .option('--port <port>', 'the port, or 0 for any free one (default: PORT, or 8080)')
    .option('--host <address>', 'the address to listen on (default: HOST, or 127.0.0.1)')
    .option('--no-projections', 'leave the read models to another process, or paused')
    .option('--no-jobs', 'leave the jobs to another process')
    .action(async (flags: DeploymentFlags & { projections: boolean; jobs: boolean }) => {
      const { runApi } = await import('../../../api/src/index.js');
      await runApi(await settingsFrom(flags), flags, (url) => print(`Listening on ${url}`));
    });
}
