export { Deployment, DEPLOYMENT_SUBJECT } from './deployment.js';
export { Directory } from './directory.js';
export { DirectoryModule } from './directory.module.js';
export { type Agent, type AgentDetails, MODEL_LOCATIONS, type ModelLocation } from './domain/agents.js';
export { deploymentSlice } from './domain/deployment.js';
export type { ErasureEvent } from './domain/erasure.js';
export type { Merchant, MerchantDetails } from './domain/merchants.js';
export { type Acceptance, isVoid, type OperatingFacts, operationsSlice, type Restore } from './domain/operations.js';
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
export { COMMITS_LOST, Operations, servicePaused } from './operations.js';
export { type RecordHolder, type User, Users } from './users.js';
