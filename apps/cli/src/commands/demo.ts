import type { Command } from 'commander';

export function addDemoCommand(program: Command): void {
  program
    .command('demo')
    .description('start a throwaway service, show what it does, and leave it up to try')
    .action(async () => (await import('../demo/demo.js')).runDemo());
}
