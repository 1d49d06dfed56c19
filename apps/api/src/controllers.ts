import type { Type } from '@nestjs/common';
import { DirectoryController } from './admin/directory.controller.js';
import { JobsController } from './admin/jobs.controller.js';
import { KeysController } from './admin/keys.controller.js';
import { OperationsController } from './admin/operations.controller.js';
import { HistoryController } from './audit/history.controller.js';
import { ProofsController } from './audit/proofs.controller.js';
import { TrailController } from './audit/trail.controller.js';
import { UnsealingsController } from './audit/unsealings.controller.js';
import { AccessesController } from './consent/accesses.controller.js';
import { AgentRequestsController } from './consent/agent-requests.controller.js';
import { ConsentsController } from './consent/consents.controller.js';
import { DataController } from './consent/data.controller.js';
import { AccessPolicyController } from './consent/policy.controller.js';
import { ErasureController } from './erasure/erasure.controller.js';
import { LegalHoldsController } from './erasure/legal-holds.controller.js';
import { FeedController } from './feed/feed.controller.js';
import { BreaksController } from './finance/breaks.controller.js';
import { JournalController } from './finance/journal.controller.js';
import { PeriodsController } from './finance/periods.controller.js';
import { ReconciliationController } from './finance/reconciliation.controller.js';
import { StatementsController } from './finance/statements.controller.js';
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
import { LabelsController } from './screening/labels.controller.js';
import { OutputController } from './screening/output.controller.js';
import { ScreeningPolicyController } from './screening/policy.controller.js';
import { OAuthController } from './tasks/oauth.controller.js';
import { SourcesController } from './tasks/sources.controller.js';
import { TasksController } from './tasks/tasks.controller.js';
import { TracesController } from './tasks/traces.controller.js';
import { FactorResetsController } from './users/factor-resets.controller.js';
import { FactorsController } from './users/factors.controller.js';
import { PasskeysController } from './users/passkeys.controller.js';
import { StaffSignInController } from './users/staff-sign-in.controller.js';
import { UserSignInController } from './users/user-sign-in.controller.js';
import { UsersController } from './users/users.controller.js';
import { WebhooksController } from './webhooks/webhooks.controller.js';

/** Every controller, in the order in which the docs page shows their routes. */
export const CONTROLLERS: Type[] = [
  PaymentsController,
  TimelineController,
  RefundsController,
  MandatesController,
  CheckoutController,
  ControlsController,
  DataController,
  AgentRequestsController,
  ConsentsController,
  AccessesController,
  AccessPolicyController,
  OutputController,
  LabelsController,
  ScreeningPolicyController,
  FeedController,
  WebhooksController,
  TasksController,
  McpController,
  OAuthController,
  TracesController,
  SourcesController,
  UsersController,
  FactorsController,
  PasskeysController,
  FactorResetsController,
  UserSignInController,
  StaffSignInController,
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
