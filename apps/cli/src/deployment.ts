import { userInfo } from 'node:os';
import type { INestApplicationContext } from '@nestjs/common';
import type { Command } from '@nestjs/cqrs';
import { Option } from 'commander';
import type { Origin } from '#core/ledger';
import type { Settings } from '#core/settings';

export interface DeploymentFlags {
  readonly data?: string;
  readonly host?: string;
  readonly port?: string;
}

export interface ReportFlags extends DeploymentFlags {
  readonly json?: boolean;
}

export function dataOption(): Option {
  return new Option('--data <folder>', 'the data folder (default: DATA_DIR, or ./data)');
}

/** Flags win over the environment. */
export async function settingsFrom({ data, host, port }: DeploymentFlags): Promise<Settings> {
  const { Settings } = await import('#core/settings');
  const { env } = process;
  return new Settings({ ...env, DATA_DIR: data ?? env.DATA_DIR, HOST: host ?? env.HOST, PORT: port ?? env.PORT });
}

/** Whoever can open the stores is trusted. The log still says that it was them, by their system user id. */
export async function operator(): Promise<Origin> {
  const { newTraceId } = await import('#core/ledger');
  return {
    actor: [{ role: 'operator', id: process.getuid ? `uid_${process.getuid()}` : userInfo().username }],
    traceId: newTraceId(),
  };
}

export async function inDeployment<Result>(
  flags: DeploymentFlags & { readonly stops?: boolean },
  work: (services: INestApplicationContext) => Promise<Result>,
): Promise<Result> {
  const { withServices } = await import('#server');
  return withServices(await settingsFrom(flags), work, { stops: flags.stops });
}

/** Opens the deployment for one command. */
export async function send<Result>(
  flags: DeploymentFlags & { readonly stops?: boolean },
  command: Command<Result>,
): Promise<Result> {
  const { CommandBus } = await import('@nestjs/cqrs');
  return inDeployment(flags, (services) => services.get(CommandBus).execute(command));
}

export function print(...lines: string[]): void {
  process.stdout.write(lines.map((line) => `${line}\n`).join(''));
}

/** Prints the value with `--json`, and otherwise the lines. */
export function printReport({ json }: ReportFlags, value: object, lines: readonly string[]): void {
  print(json ? JSON.stringify(value) : lines.join('\n'));
}

/** For text from a file's name or an altered commit, which can hold a terminal's control codes. */
export function printable(line: string): string {
  return line.replace(/\p{Cc}/gu, '\uFFFD');
}
