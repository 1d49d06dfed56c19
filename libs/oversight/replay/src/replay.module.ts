import { Feature } from '#core/features';
import { UserHistory } from './queries/user-history.js';

@Feature({
  providers: [UserHistory],
  exports: [UserHistory],
})
export class ReplayModule {}
