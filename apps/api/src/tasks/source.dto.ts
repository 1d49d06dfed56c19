import type { SourceView } from '#access/connectors';
import { line, Required } from '#core/validation';
import { Always } from '../http/replies.js';

export class SourceLink {
  @Required(line(200), "What the source calls the user: a Patient's id, or the key of their rows. Stored sealed.")
  sourceId!: string;
}

export class UserSource implements SourceView {
  @Always('string') name!: string;
  @Always('boolean', 'True when its data is made up.') sample!: boolean;
  @Always('boolean', 'Whether it knows who the user is.') linked!: boolean;
}
