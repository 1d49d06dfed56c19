import { ConsentModule } from '#access/consent';
import { DirectoryModule } from '#context/directory';
import { PolicyModule } from '#context/policy';
import { Feature } from '#core/features';
import { PolicyDesk } from './policy-desk.js';

@Feature({
  imports: [ConsentModule, DirectoryModule, PolicyModule],
  providers: [PolicyDesk],
  exports: [PolicyDesk],
})
export class BacktestModule {}
