import type { Type } from '@nestjs/common';
import { DirectoryController } from './admin/directory.controller.js';
import { JobsController } from './admin/jobs.controller.js';
import { KeysController } from './admin/keys.controller.js';
import { OperationsController } from './admin/operations.controller.js';
import { ProofsController } from './audit/proofs.controller.js';
import { HistoryController } from './audit/history.controller.js';
import { TrailController } from './audit/trail.controller.js';
import { UnsealingsController } from './audit/unsealings.controller.js';
import { ErasureController } from './erasure/erasure.controller.js';
import { LegalHoldsController } from './erasure/legal-holds.controller.js';
import { JournalController } from './finance/journal.controller.js';
import { PeriodsController } from './finance/periods.controller.js';
import { BreaksController } from './finance/breaks.controller.js';
import { ReconciliationController } from './finance/reconciliation.controller.js';
import { StatementsController } from './finance/statements.controller.js';
import { CONSENT_CONTROLLERS } from './consent/controllers.js';
import { FeedController } from './feed/feed.controller.js';
import { HealthController } from './health.controller.js';
import { McpController } from './mcp/mcp.controller.js';
import { CheckoutController } from './payments/checkout.controller.js';
import { ControlsController } from './payments/controls.controller.js';
import { MandatesController } from './payments/mandates.controller.js';
import { PaymentsController } from './payments/payments.controller.js';
import { PaymentPolicyController } from './payments/policy.controller.js';
import { ProviderNewsController } from './payments/provider-news.controller.js';
import { RefundsController } from './payments/refunds.controller.js';
import { SandboxController } from './payments/sandbox.controller.js';
import { TimelineController } from './payments/timeline.controller.js';
import { PolicyChangesController } from './policy/changes.controller.js';
import { OAuthController } from './tasks/oauth.controller.js';
import { SourcesController } from './tasks/sources.controller.js';
import { SCREENING_CONTROLLERS } from './screening/controllers.js';
import { TasksController } from './tasks/tasks.controller.js';
import { TracesController } from './tasks/traces.controller.js';
import { USER_CONTROLLERS } from './users/controllers.js';
import { WebhooksController } from './webhooks/webhooks.controller.js';

/** In the order of the docs page. */
export const CONTROLLERS: Type[] = [
  PaymentsController,
  TimelineController,
  RefundsController,
  MandatesController,
  CheckoutController,
  ControlsController,
  ...CONSENT_CONTROLLERS,
  ...SCREENING_CONTROLLERS,
  FeedController,
  WebhooksController,
  TasksController,
  McpController,
  OAuthController,
  TracesController,
  SourcesController,
  ...USER_CONTROLLERS,
  ErasureController,
  LegalHoldsController,
  PaymentPolicyController,
  PolicyChangesController,
  DirectoryController,
  KeysController,
  JobsController,
  OperationsController,
  StatementsController,
  ReconciliationController,
  BreaksController,
  TrailController,
  HistoryController,
  UnsealingsController,
  ProofsController,
  JournalController,
  PeriodsController,
  ProviderNewsController,
  SandboxController,
  HealthController,
];
