import { execFile, execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { chownSync, existsSync, readdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { pause } from '#core/time';
import { Daemon } from './daemon.js';
import { freePort } from './ports.js';
import { scratchFolder } from './scratch.js';

const DEBIAN_VERSIONS = '/usr/lib/postgresql';

export interface Postgres {
  /** The URL of a new empty database, as a superuser. `options` ends the `create database` statement. */
  newDatabase(options?: string): Promise<string>;
  /** A new role that may log in and nothing else, and the URL with which it reaches the given database. */
  newRole(databaseUrl: string): Promise<{ name: string; url: string }>;
  /** Removes all that was made, a private server included. */
  stop(): Promise<void>;
}

export interface PrivatePostgres extends Postgres {
  /** Takes the server down and keeps its data. After a `crash` it has to recover from its write-ahead log. */
  halt(how?: 'clean' | 'crash'): Promise<void>;
  resume(): Promise<void>;
  restart(how?: 'clean' | 'crash'): Promise<void>;
  /** An asynchronous streaming replica. */
  newStandby(): Promise<Standby>;
}

export interface Standby {
  /** Waits until it has all that the primary has, and then stops following it. */
  disconnect(): Promise<void>;
  /** Crashes the primary and is promoted at the same address. The handle on the primary then stands for this server. */
  takeOver(): Promise<void>;
}

/** For suites that need no restart: the server at TEST_POSTGRES_URL (a superuser's), or else a private one. */
export async function anyPostgres(): Promise<Postgres> {
  const url = process.env.TEST_POSTGRES_URL;
  return url ? tenantOf(url) : startPostgres();
}

/** A private server on a free loopback port, with PostgreSQL's default, durable settings. */
export async function startPostgres(): Promise<PrivatePostgres> {
  const [initdb, postgres] = [postgresProgram('initdb'), postgresProgram('postgres')];
  const folder = scratchFolder();
  const [data, passwordFile] = [join(folder.path, 'data'), join(folder.path, 'password')];
  const password = randomName();
  writeFileSync(passwordFile, password);
  const account = unprivilegedAccount();
  if (account) for (const path of [folder.path, passwordFile]) chownSync(path, account.uid, account.gid);
  const options = { ...account, cwd: folder.path, env: { ...process.env, LC_ALL: 'C' } };

  const port = await freePort();
  const serve = (directory: string, at: number, ready = 'ready to accept connections') =>
    new Daemon(postgres, ['-D', directory, '-h', '127.0.0.1', '-p', String(at), '-k', ''], ready, options);
  const urlAt = (at: number) => `postgres://postgres:${password}@127.0.0.1:${at}/postgres`;
  let daemon = serve(data, port);
  try {
    const access = ['-U', 'postgres', '-A', 'scram-sha-256', '--pwfile', passwordFile];
    await promisify(execFile)(initdb, ['-D', data, '-E', 'UTF8', '--no-sync', ...access], options);
    await daemon.start();
  } catch (error) {
    folder.remove();
    throw error;
  }

  const halt = (how = 'clean') => daemon.stop(how === 'clean' ? 'SIGINT' : 'SIGQUIT');
  const newStandby = async (): Promise<Standby> => {
    const [copy, standbyPort] = [join(folder.path, randomName()), await freePort()];
    const flags = ['-d', urlAt(port), '-D', copy, '-R', '-c', 'fast', '--no-sync'];
    await promisify(execFile)(postgresProgram('pg_basebackup'), flags, options);
    const standby = serve(copy, standbyPort, 'ready to accept read');
    await standby.start();
    return {
      async disconnect() {
        const [sent] = await queryOnce(urlAt(port), 'select pg_current_wal_lsn() as lsn');
        const hasReplayed = 'select where pg_last_wal_replay_lsn() >= $1';
        while ((await queryOnce(urlAt(standbyPort), hasReplayed, [sent!.lsn])).length === 0) await pause(50);
        await standby.stop('SIGINT');
      },
      async takeOver() {
        await halt('crash');
        await standby.start();
        await queryOnce(urlAt(standbyPort), 'select pg_promote()');
        await standby.stop('SIGINT');
        daemon = serve(copy, port);
        await daemon.start();
      },
    };
  };
  return {
    ...tenantOf(urlAt(port)),
    newStandby,
    halt,
    resume: () => daemon.start(),
    restart: (how) => halt(how).then(() => daemon.start()),
    stop: () => halt('crash').then(folder.remove),
  };
}

/** The path of one of PostgreSQL's programs, such as `pg_dump`. */
export function postgresProgram(name: string) {
  const versions = existsSync(DEBIAN_VERSIONS) ? readdirSync(DEBIAN_VERSIONS) : [];
  const folders = [
    ...(process.env.PATH ?? '').split(delimiter),
    ...versions.sort((a, b) => Number(b) - Number(a)).map((version) => join(DEBIAN_VERSIONS, version, 'bin')),
  ];
  const path = folders.map((folder) => join(folder, name)).find((file) => existsSync(file));
  if (!path) throw new Error(`Install PostgreSQL: ${name} is neither on PATH nor in ${DEBIAN_VERSIONS}/*/bin`);
  return path;
}

/** Runs one statement on a connection of its own. */
export async function queryOnce(url: string, text: string, values?: unknown[]) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query<Record<string, unknown>>(text, values)).rows;
  } finally {
    await client.end();
  }
}

function tenantOf(serverUrl: string): Postgres {
  const drops: string[] = [];
  return {
    async newDatabase(options = '') {
      const name = randomName();
      await queryOnce(serverUrl, `create database ${name} ${options}`);
      drops.unshift(`drop database ${name} with (force)`);
      return Object.assign(new URL(serverUrl), { pathname: name }).href;
    },
    async newRole(databaseUrl) {
      const [name, password] = [randomName(), randomName()];
      await queryOnce(serverUrl, `create role ${name} login password '${password}'`);
      drops.push(`drop role ${name}`);
      return { name, url: Object.assign(new URL(databaseUrl), { username: name, password }).href };
    },
    async stop() {
      for (const drop of drops.splice(0)) await queryOnce(serverUrl, drop);
    },
  };
}

function randomName() {
  return `countersign_${randomBytes(12).toString('hex')}`;
}

/** PostgreSQL and PgBouncer refuse to run as root. */
export function unprivilegedAccount() {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string, user: string) => Number(execFileSync('id', [flag, user], { stdio: 'pipe' }));
  const accountOf = (user: string) => ({ uid: id('-u', user), gid: id('-g', user) });
  try {
    return accountOf('postgres');
  } catch {
    return accountOf('nobody');
  }
}
