import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import type { Page } from '#core/database';
import type { Caller } from '#context/identity';
import {
  type ItemView,
  type Label,
  LabelItem,
  LABELS,
  Labels,
  LAYERS,
  ReviewLabel,
  WAITING_REASONS,
} from '#access/screening';
import { documentId, freeText, id, oneOf, Required } from '#core/validation';
import { By } from '../http/access.js';
import { MAX_BULK_BODY_BYTES, MAX_TEXT_CHARACTERS } from '../http/bodies.js';
import { Operation } from '../http/operation.js';
import { PageQuery } from '../http/paging.js';
import { Always, Sometimes } from '../http/replies.js';

class ItemName {
  @Required(documentId, 'The id that the document has in `POST /v1/access/filter`.') id!: string;
}

class ItemText extends ItemName {
  @Required(freeText(MAX_TEXT_CHARACTERS)) text!: string;
}

class ItemReview extends ItemName {
  @Required(oneOf(LABELS)) label!: Label;
  @Required(id, "The item's `digest`, as the reviewer saw it.") digest!: string;
}

class LabelledItem {
  @Always('string') id!: string;
  @Always(LABELS, 'The one in force: `restricted` while the item waits.') label!: string;
  @Always('string', 'The node of the permission tree that guards it.') node!: string;
  @Always(LAYERS) decidedBy!: string;
  @Always({ list: LAYERS }, 'Those that ran.') layers!: string[];
  @Sometimes(WAITING_REASONS, 'Why it waits for a reviewer.') waiting?: string;
  @Sometimes(LABELS) suggested?: string;
  @Always({ list: 'object' }, 'Each with its `type`, `level` and `count`.') findings!: object[];
  @Sometimes('object', "The model's `name`, and its `meanings` or `failure`.") model?: object;
  @Always('string', 'Changes with the content.') digest!: string;
  @Always('time') labelledAt!: string;
}

@ApiTags('Screening')
@Controller('v1/labels')
export class LabelsController {
  constructor(
    private readonly commands: CommandBus,
    private readonly labels: Labels,
  ) {}

  @Post()
  @Operation({
    summary: 'Label a document as it comes in',
    description: 'The text is not stored. The same text again changes nothing.',
    maxBodyBytes: MAX_BULK_BODY_BYTES,
    roles: ['admin', 'app'],
    returns: LabelledItem,
  })
  labelItem(@Body() item: ItemText, @By() caller: Caller): Promise<ItemView> {
    return this.commands.execute(new LabelItem({ id: item.id, content: { text: item.text } }, caller));
  }

  @Get()
  @Operation({ summary: "Get an item's label", roles: ['admin', 'app', 'reviewer', 'auditor'], returns: LabelledItem })
  getLabel(@Query() item: ItemName): Promise<ItemView> {
    return this.labels.get(item.id);
  }

  @Get('queue')
  @Operation({
    summary: 'List the items that wait for a label, oldest first',
    roles: ['reviewer'],
    pageOf: LabelledItem,
  })
  listLabelQueue(@Query() query: PageQuery): Promise<Page<ItemView>> {
    return this.labels.queue(query);
  }

  @Post('reviews')
  @Operation({
    summary: "Settle or correct an item's label",
    description: 'It stands until the content changes.',
    roles: ['reviewer'],
    returns: LabelledItem,
  })
  reviewLabel(@Body() { id, label, digest }: ItemReview, @By() caller: Caller): Promise<ItemView> {
    return this.commands.execute(new ReviewLabel({ id, label, digest }, caller));
  }
}
