import { ConnectorsModule } from '#access/connectors';
import { ConsentModule } from '#access/consent';
import { ScreeningModule } from '#access/screening';
import { JournalModule } from '#books/journal';
import { PeriodsModule } from '#books/periods';
import { ReconciliationModule } from '#books/reconciliation';
import { DirectoryModule } from '#context/directory';
import { IdentityModule } from '#context/identity';
import { PolicyModule } from '#context/policy';
import { TasksModule } from '#context/tasks';
import { Features } from '#core/features';
import { BacktestModule } from '#oversight/backtest';
import { ErasureModule } from '#oversight/erasure';
import { NotaryModule } from '#oversight/notary';
import { OperationsModule } from '#oversight/operations';
import { ReplayModule } from '#oversight/replay';
import { RetentionModule } from '#oversight/retention';
import { TrailModule } from '#oversight/trail';
import { UnsealingModule } from '#oversight/unsealing';
import { WebhooksModule } from '#oversight/webhooks';
import { PaymentsModule } from '#spending/payments';
import { ProvidersModule } from '#spending/providers';

/** Every feature of the service. Projections are applied in this order, so one may read the tables of an earlier one. */
export const FEATURES = new Features([
  DirectoryModule,
  IdentityModule,
  PolicyModule,
  TasksModule,
  ConnectorsModule,
  ProvidersModule,
  PaymentsModule,
  ScreeningModule,
  ConsentModule,
  JournalModule,
  ReconciliationModule,
  PeriodsModule,
  WebhooksModule,
  ErasureModule,
  TrailModule,
  NotaryModule,
  UnsealingModule,
  ReplayModule,
  BacktestModule,
  RetentionModule,
  OperationsModule,
]);
