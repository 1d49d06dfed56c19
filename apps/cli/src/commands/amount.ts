import type { Command } from 'commander';
import { print } from '../deployment.js';
import { answerEachLine } from '../json-lines.js';

const MAX_LINE_MIB = 4;

export function addAmountCommand(program: Command): void {
  program
    .command('amount')
    .description("read the amount in a user's words, as the amount check does")
    .argument('[text]', 'the words')
    .option('--jsonl', 'answer each {"text"} line of standard input')
    .action(async (text: string | undefined, { jsonl }: { jsonl?: boolean }, command: Command) => {
      const { readAmount } = await import('#core/amounts');
      const answer = (words: string): object => {
        const { total, mentions, ceiling } = readAmount(words);
        const bound = ceiling && { value: ceiling.value, currency: ceiling.currency, inclusive: ceiling.inclusive };
        return {
          total: total?.value ?? null,
          currency: total?.currency ?? null,
          mentions,
          ceiling: bound ?? undefined,
        };
      };
      if (jsonl) await answerEachLine(answer, MAX_LINE_MIB);
      else if (text === undefined) command.error('Give the words, or --jsonl to read them from standard input.');
      else print(JSON.stringify(answer(text)));
    });
}
