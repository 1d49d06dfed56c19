import { DirectoryModule } from '#context/directory';
import { Feature } from '#core/features';
import { TrailModule } from '#oversight/trail';
import { AnswerUnsealingHandler, RequestUnsealingHandler } from './commands/approvals.js';
import { ReadUnsealedTraceHandler, SealedReads } from './commands/reading.js';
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
  handlers: [RequestUnsealingHandler, AnswerUnsealingHandler, ReadUnsealedTraceHandler],
  providers: [SealedReads, Unsealings],
  exports: [SealedReads, Unsealings],
})
export class UnsealingModule {}
