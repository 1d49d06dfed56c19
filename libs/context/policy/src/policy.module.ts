import { Feature } from '#core/features';
import { MovePolicyHandler, PublishDefaultPolicyHandler, PublishPolicyHandler } from './commands/policies.js';
import { movePolicy } from './domain/moves.js';
import { policySlice, publishDefaultPolicy, publishPolicy } from './domain/versions.js';
import { Policies } from './queries/policies.js';

@Feature({
  slices: [policySlice],
  deciders: [movePolicy, publishDefaultPolicy, publishPolicy],
  handlers: [PublishPolicyHandler, PublishDefaultPolicyHandler, MovePolicyHandler],
  providers: [Policies],
  exports: [Policies],
})
export class PolicyModule {}
