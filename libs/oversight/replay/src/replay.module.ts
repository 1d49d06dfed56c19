import { Feature } from '#core/features';
import { Hindsight } from './hindsight.js';

@Feature({
  providers: [Hindsight],
  exports: [Hindsight],
})
export class ReplayModule {}
