import { ConsentModule } from '#access/consent';
import { DirectoryModule } from '#context/directory';
import { Feature } from '#core/features';
import { BacktestRunner } from './backtest-runner.js';
import { PolicyVersions } from './queries/policy-versions.js';

@Feature({
  imports: [ConsentModule, DirectoryModule],
  providers: [BacktestRunner, PolicyVersions],
  exports: [BacktestRunner, PolicyVersions],
})
export class BacktestModule {}
