import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import type { Page } from '#core/database';
import type { Caller } from '#context/identity';
import { type ItemView, LabelItem, Labels, ReviewLabel } from '#access/screening';
import { By } from '../http/access.js';
import { MAX_BULK_BODY_BYTES } from '../http/bodies.js';
import { Operation } from '../http/operation.js';
import { PageQuery } from '../http/paging.js';
import { ItemName, ItemReview, ItemText, LabelledItem } from './labels.dto.js';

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
