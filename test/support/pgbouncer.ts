import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Daemon } from './daemon.js';
import { freePort } from './ports.js';
import { unprivilegedAccount } from './postgres.js';
import { scratchFolder } from './scratch.js';

export interface PgBouncer {
  /** The URL that reaches the same database, as the same role, through the pooler. */
  through(url: string): string;
  stop(): Promise<void>;
}

/** A private PgBouncer in transaction mode, in front of the server whose superuser has this URL. */
export async function startPgBouncer(superuserUrl: string): Promise<PgBouncer> {
  const { hostname, port: serverPort, username, password } = new URL(superuserUrl);
  const [folder, port] = [scratchFolder(), await freePort()];
  const [settings, users] = [join(folder.path, 'pgbouncer.ini'), join(folder.path, 'users')];
  chmodSync(folder.path, 0o755);
  writeFileSync(users, `"${username}" "${password}"\n`);
  writeFileSync(
    settings,
    `[databases]
* = host=${hostname} port=${serverPort} auth_user=${username}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = ${users}
pool_mode = transaction
max_client_conn = 500
server_login_retry = 1
; Each transaction then gets another session than the one before.
server_round_robin = 1
`,
  );
  // Debian puts it in /usr/sbin, which only root has on its path.
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const daemon = new Daemon('pgbouncer', [settings], 'process up', { ...unprivilegedAccount(), env });
  await daemon.start();
  return {
    through: (url) => Object.assign(new URL(url), { hostname: '127.0.0.1', port }).href,
    stop: () => daemon.stop('SIGKILL').then(folder.remove),
  };
}
