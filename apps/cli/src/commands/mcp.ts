import { readFileSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { Refusal } from '#core/refusal';

const TASK_TOKEN = /^[\w-]+\.[\w-]+\.[\w-]+$/;

interface Flags {
  readonly url: string;
  readonly tokenFile?: string;
}

export function addMcpCommand(program: Command): void {
  program
    .command('mcp')
    .description(
      "serve an agent's tools over MCP on standard input and output, with the task token in COUNTERSIGN_TOKEN",
    )
    .addOption(new Option('--url <url>', 'the running service').env('COUNTERSIGN_URL').makeOptionMandatory())
    .option('--token-file <file>', 'read the token from this file before each call, so that it can be renewed')
    .action(async ({ url, tokenFile }: Flags) => {
      if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
        throw new Refusal('invalid', 'invalid_url', 'The URL must be like http://127.0.0.1:8080.');
      taskToken(tokenFile);
      const { serveOverStdio } = await import('#mcp');
      serveOverStdio(url, () => taskToken(tokenFile));
    });
}

/** With an API key or a user's session, the tools would show a model far more than its task. */
function taskToken(file: string | undefined): string {
  const token = (file === undefined ? process.env.COUNTERSIGN_TOKEN : readFileSync(file, 'utf8'))?.trim() ?? '';
  if (TASK_TOKEN.test(token)) return token;
  throw new Refusal(
    'invalid',
    'task_token_required',
    `${file ?? 'COUNTERSIGN_TOKEN'} must hold only a task token from POST /v1/tasks, in UTF-8. Never give an agent an API key or a user's session.`,
  );
}
