import type { Command } from 'commander';

export function addDemoCommand(program: Command): void {
  program
    .command('demo')
    .description('start a throwaway service, show what it does, and leave it up to try')
    .option('--stay', 'stay up afterwards, also when not on a terminal')
    .action(async (flags: { stay?: boolean }) => (await import('../demo/demo.js')).runDemo(flags));
}
