import { Ledger, systemOrigin } from '#core/ledger';
import { Vault } from '#core/vault';
import { Deployment, DEPLOYMENT_SUBJECT } from '../deployment.js';
import { createDeployment, deploymentSlice, wrongVault } from '../domain/deployment.js';

/**
 * Refuses any vault but the one that the log was written with, because under a new key every retry would look like a
 * new payment. This is not a command on the bus, since the handlers cannot be built until it has finished.
 */
export async function openDeployment(vault: Vault, ledger: Ledger): Promise<Deployment> {
  const stream = deploymentSlice.streams;
  const exists = await ledger.read(stream, ({ nextRevision }) => nextRevision > 0);
  const key = await (exists ? vault.find(DEPLOYMENT_SUBJECT) : vault.ensure(DEPLOYMENT_SUBJECT));
  if (!key) throw wrongVault();
  const input = { keyCheck: key.digest('key check') };
  await ledger.transact({ stream, decider: createDeployment, input, origin: systemOrigin('init') });
  return new Deployment(key, vault);
}
