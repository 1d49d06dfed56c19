import type { Decider, ForeignEvent, Slice } from '#core/ledger';
import { Refusal } from '#core/refusal';

interface DeploymentCreated {
  readonly type: 'DeploymentCreated';
  readonly keyCheck: string;
}

export const deploymentSlice: Slice<{ keyCheck?: string }, DeploymentCreated | ForeignEvent> = {
  name: 'deployment',
  version: 1,
  streams: 'org-deployment',
  initial: () => ({}),
  evolve(state, event) {
    if (event.type === 'DeploymentCreated') state.keyCheck = event.keyCheck;
  },
};

export const wrongVault = (): Refusal =>
  new Refusal(
    'conflict',
    'vault_mismatch',
    'The vault is not the one that this event log was written with. Restore the vault.',
  );

export const createDeployment: Decider<{ keyCheck: string }, DeploymentCreated> = {
  name: 'CreateDeployment',
  decide(stream, { keyCheck }) {
    const known = stream.state(deploymentSlice).keyCheck;
    if (known === undefined) return [{ type: 'DeploymentCreated', keyCheck }];
    return known === keyCheck ? [] : wrongVault();
  },
};
