import { Feature } from '#core/features';
import { clockCorrectionsSlice, correctClock, Ledger } from '#core/ledger';
import { Vault } from '#core/vault';
import { SaveAgentHandler, SaveMerchantHandler, SwitchAgentHandler } from './commands/directory.js';
import { openDeployment } from './commands/open-deployment.js';
import { EndPauseHandler, PauseServiceHandler, RecordLossHandler, RecordRestoreHandler } from './commands/pausing.js';
import { SaveUserHandler } from './commands/users.js';
import { Deployment } from './deployment.js';
import { agentsSlice, saveAgent, switchAgent } from './domain/agents.js';
import { createDeployment, deploymentSlice } from './domain/deployment.js';
import { merchantsSlice, saveMerchant } from './domain/merchants.js';
import { serviceStateSlice, pauseService, recordLoss, recordRestore, resumeService } from './domain/service-state.js';
import { profileSlice, saveUser } from './domain/profile.js';
import { Directory } from './queries/directory.js';
import { ServiceState } from './queries/service-state.js';
import { Users } from './queries/users.js';

@Feature({
  slices: [clockCorrectionsSlice, deploymentSlice, merchantsSlice, agentsSlice, profileSlice, serviceStateSlice],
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
  handlers: [
    SaveMerchantHandler,
    SaveAgentHandler,
    SwitchAgentHandler,
    SaveUserHandler,
    PauseServiceHandler,
    RecordRestoreHandler,
    RecordLossHandler,
    EndPauseHandler,
  ],
  providers: [
    { provide: Deployment, inject: [Vault, Ledger], useFactory: openDeployment },
    Directory,
    Users,
    ServiceState,
  ],
  exports: [Deployment, Directory, ServiceState, Users],
})
export class DirectoryModule {}
