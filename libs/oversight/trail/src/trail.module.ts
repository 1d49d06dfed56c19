import { Feature } from '#core/features';
import { Traces } from './queries/traces.js';
import { Trail } from './queries/trail.js';
import { trailProjection } from './read-models/trail.js';

@Feature({
  projections: [trailProjection],
  providers: [Traces, Trail],
  exports: [Traces, Trail],
})
export class TrailModule {}
