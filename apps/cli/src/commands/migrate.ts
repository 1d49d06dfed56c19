import type { Command } from 'commander';
import { dataOption, type DeploymentFlags, print, settingsFrom } from '../deployment.js';

export function addMigrateCommand(program: Command): void {
  program
    .command('migrate')
    .description("bring the schemas up to date; with OWNER_URL, let the service's role only read and append to the log")
    .addOption(dataOption())
    .action(async (flags: DeploymentFlags) => {
      const { migrate } = await import('#server');
      const confined = await migrate(await settingsFrom(flags));
      print('The schemas are up to date.');
      if (confined !== undefined) print(`The role ${confined} may only read the event log and append to it.`);
    });
}
