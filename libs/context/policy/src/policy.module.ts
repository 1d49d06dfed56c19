import { Feature } from '#core/features';
import { movePolicy } from './domain/moves.js';
import { policySlice, publishDefaultPolicy, publishPolicy } from './domain/versions.js';
import { Policies } from './policies.js';

@Feature({
  slices: [policySlice],
  deciders: [movePolicy, publishDefaultPolicy, publishPolicy],
  providers: [Policies],
  exports: [Policies],
})
export class PolicyModule {}
