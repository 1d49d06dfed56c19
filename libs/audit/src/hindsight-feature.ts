import { PolicyDesk } from './backtest/policy-desk.js';
import { Hindsight } from './replay/hindsight.js';
import { unsealingsSlice } from './unsealing/domain/unsealing.js';
import { Unsealings } from './unsealing/unsealings.js';

/** What looking back, unsealing and the trial of policies add to the service. */
export const hindsightFeature = { slices: [unsealingsSlice], services: [Hindsight, Unsealings, PolicyDesk] };
