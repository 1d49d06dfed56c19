import type { Wrapped } from './master-keys.js';

export interface VaultTables {
  /** One row: the master key that wraps new keys. */
  vault_master: { master_id: string | null; changes: number; timeline: number | null };
  vault_keys: Wrapped & { subject: string };
  vault_secrets: { subject: string; name: string; sealed: string };
}
