import { DirectoryModule } from '#context/directory';
import { Feature } from '#core/features';
import { TrailModule } from '#oversight/trail';
import {
  approveUnsealing,
  endUnsealing,
  readSealedContent,
  requestUnsealing,
  unsealingsSlice,
} from './domain/unsealing.js';
import { Unsealings } from './queries/unsealings.js';

@Feature({
  imports: [DirectoryModule, TrailModule],
  slices: [unsealingsSlice],
  deciders: [approveUnsealing, endUnsealing, readSealedContent, requestUnsealing],
  providers: [Unsealings],
  exports: [Unsealings],
})
export class UnsealingModule {}
