import { Feature } from '#core/features';
import { Traces } from './traces.js';
import { Trail, trailProjection } from './trail.js';

@Feature({
  projections: [trailProjection],
  providers: [Traces, Trail],
  exports: [Traces, Trail],
})
export class TrailModule {}
