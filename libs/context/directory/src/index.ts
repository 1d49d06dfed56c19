export { SaveAgent, SaveMerchant, SwitchAgent } from './commands/directory.js';
export { EndPause, PauseService, RecordLoss, RecordRestore } from './commands/pausing.js';
export { SaveUser } from './commands/users.js';
export { Deployment, DEPLOYMENT_SUBJECT } from './deployment.js';
export { DirectoryModule } from './directory.module.js';
export { type Agent, type AgentDetails, MODEL_LOCATIONS, type ModelLocation } from './domain/agents.js';
export { deploymentSlice } from './domain/deployment.js';
export type { ErasureEvent } from './domain/erasure.js';
export type { Merchant, MerchantDetails } from './domain/merchants.js';
export {
  erasureOf,
  isErased,
  type Language,
  LANGUAGES,
  type Profile,
  profileOf,
  profileSlice,
  saveUser,
} from './domain/profile.js';
export {
  isVoid,
  type Restore,
  type RestoreAcceptance,
  type RestoreFacts,
  serviceStateSlice,
} from './domain/service-state.js';
export { Directory } from './queries/directory.js';
export { COMMITS_LOST, servicePaused, ServiceState } from './queries/service-state.js';
export { type RecordHolder, type User, Users } from './queries/users.js';
