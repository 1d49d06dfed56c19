import { Feature } from '#core/features';
import { clockCorrectionsSlice, correctClock, Ledger } from '#core/ledger';
import { Vault } from '#core/vault';
import { Deployment } from './deployment.js';
import { Directory } from './directory.js';
import { agentsSlice, saveAgent, switchAgent } from './domain/agents.js';
import { createDeployment, deploymentSlice } from './domain/deployment.js';
import { merchantsSlice, saveMerchant } from './domain/merchants.js';
import { operationsSlice, pauseService, recordLoss, recordRestore, resumeService } from './domain/operations.js';
import { profileSlice, saveUser } from './domain/profile.js';
import { Operations } from './operations.js';
import { Users } from './users.js';

@Feature({
  slices: [clockCorrectionsSlice, deploymentSlice, merchantsSlice, agentsSlice, profileSlice, operationsSlice],
  deciders: [
    correctClock,
    saveAgent,
    switchAgent,
    createDeployment,
    saveMerchant,
    pauseService,
    recordLoss,
    recordRestore,
    resumeService,
    saveUser,
  ],
  providers: [
    {
      provide: Deployment,
      inject: [Vault, Ledger],
      useFactory: (vault: Vault, ledger: Ledger) => Deployment.open(vault, ledger),
    },
    Directory,
    Users,
    Operations,
  ],
  exports: [Deployment, Directory, Operations, Users],
})
export class DirectoryModule {}
