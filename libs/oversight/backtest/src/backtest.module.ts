import { DirectoryModule } from '#context/directory';
import { Feature } from '#core/features';
import { BacktestRunner } from './backtest-runner.js';
import { PolicyVersions } from './queries/policy-versions.js';

@Feature({
  imports: [DirectoryModule],
  providers: [BacktestRunner, PolicyVersions],
  exports: [BacktestRunner, PolicyVersions],
})
export class BacktestModule {}
