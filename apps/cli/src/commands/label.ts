import { type Command, InvalidArgumentError } from 'commander';
import { dataOption } from '../deployment.js';
import { lazyActions } from '../lazy-actions.js';

function encodingNamed(name: string): string {
  try {
    return new TextDecoder(name).encoding;
  } catch {
    throw new InvalidArgumentError('Name an encoding such as utf-8, gbk or utf-16le.');
  }
}

const action = lazyActions(() => import('../actions/label.js'));

export function addLabelCommand(program: Command): void {
  program
    .command('label')
    .description('label the files of a folder, or the columns of a table; run it again to resume')
    .argument('<path>', 'a folder, a text file, a CSV or TSV file, or an SQLite database')
    .addOption(dataOption())
    .option('--prefix <text>', "put before each item's id, to tell one folder's files from another's", '')
    .option('--encoding <name>', 'of the text files', encodingNamed, 'utf-8')
    .option('--json', 'print one JSON object for each item')
    .action(action('labelPath'));
}
