import { DirectoryModule } from '#context/directory';
import { Feature } from '#core/features';
import { BacktestRunner } from './backtest-runner.js';
import {
  ApplyPolicyDraftHandler,
  RollBackPolicyHandler,
  StagePolicyHandler,
  TakePolicyStepHandler,
} from './commands/policy-changes.js';
import { PolicyVersions } from './queries/policy-versions.js';

@Feature({
  imports: [DirectoryModule],
  handlers: [ApplyPolicyDraftHandler, TakePolicyStepHandler, StagePolicyHandler, RollBackPolicyHandler],
  providers: [BacktestRunner, PolicyVersions],
  exports: [BacktestRunner, PolicyVersions],
})
export class BacktestModule {}
