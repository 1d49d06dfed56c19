import type { Command } from 'commander';
import { print } from '../deployment.js';
import { answerEachLine } from '../json-lines.js';

const MAX_LINE_MIB = 64;

export function addScreenCommand(program: Command): void {
  program
    .command('screen')
    .description('find phone numbers, ids, cards, keys and the like in a text, by the rules alone')
    .argument('[text]', 'the text')
    .option('--jsonl', 'answer each {"text"} line of standard input')
    .action(async (text: string | undefined, { jsonl }: { jsonl?: boolean }, command: Command) => {
      const { detect } = await import('#access/detector');
      const answer = (words: string): object => ({ spans: detect(words) });
      if (jsonl) await answerEachLine(answer, MAX_LINE_MIB);
      else if (text === undefined) command.error('Give the text, or --jsonl to read texts from standard input.');
      else print(JSON.stringify(answer(text)));
    });
}
