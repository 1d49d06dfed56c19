import type { Command } from 'commander';
import type { Duties } from '#server';
import { dataOption, type DeploymentFlags, print, settingsFrom } from '../deployment.js';

export function addServeCommand(program: Command): void {
  const listening = (name: string, description: string): Command =>
    program
      .command(name)
      .description(description)
      .addOption(dataOption())
      .option('--port <port>', 'the port, or 0 for any free one (default: PORT, or 8080)')
      .option('--host <address>', 'the address to listen on (default: HOST, or 127.0.0.1)');
  const withDuties = (command: Command): Command =>
    command
      .option('--no-projections', 'leave the read models to another process, or paused')
      .option('--no-jobs', 'leave the jobs to another process');

  withDuties(listening('serve', 'run the API, the projections and the jobs in one process')).action(serve);
  listening('api', 'run only the API; a worker has to run too').action((flags: DeploymentFlags) =>
    serve({ ...flags, projections: false, jobs: false }),
  );
  withDuties(listening('worker', 'run the projections and the jobs; the port answers health probes')).action(work);
}

async function serve(flags: DeploymentFlags & Duties): Promise<void> {
  const { runApi } = await import('../../../api/src/index.js');
  await runApi(await settingsFrom(flags), flags, announce);
}

async function work(flags: DeploymentFlags & Duties): Promise<void> {
  const { runWorker } = await import('../../../worker/src/index.js');
  await runWorker(await settingsFrom(flags), flags, announce);
}

function announce(url: string): void {
  print(`Listening on ${url}`);
}
