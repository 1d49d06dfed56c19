import type { Type } from '@nestjs/common';
import { AccessesController } from './accesses.controller.js';
import { AgentRequestsController } from './agent-requests.controller.js';
import { ConsentsController } from './consents.controller.js';
import { DataController } from './data.controller.js';
import { AccessPolicyController } from './policy.controller.js';

export const CONSENT_CONTROLLERS: Type[] = [
  DataController,
  AgentRequestsController,
  ConsentsController,
  AccessesController,
  AccessPolicyController,
];
