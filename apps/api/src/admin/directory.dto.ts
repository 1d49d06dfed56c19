import {
  type Agent as AgentState,
  type AgentDetails,
  type Merchant as MerchantState,
  type MerchantDetails,
  MODEL_LOCATIONS,
  type ModelLocation,
} from '#context/directory';
import { flag, id, line, listOf, mapOf, oneOf, Optional, Required, slug } from '#core/validation';
import { PageQuery } from '../http/paging.js';
import { Always, Sometimes } from '../http/replies.js';

export class MerchantChanges implements Omit<MerchantDetails, 'id'> {
  @Required(line(200)) name!: string;
  @Optional(listOf(line(200), 50), 'The other names that people use for it. Words that name it can pay nobody else.')
  aliases?: string[];
  @Required(slug, 'Such as digital, medical or financial. The payment rules name the blocked and the sensitive ones.')
  category!: string;
  @Required(flag, "On the platform's list, so that users need not add it themselves.") trusted!: boolean;
  @Optional(flag, 'What it sells cannot be returned.') irreversible?: boolean;
  @Optional(flag, 'Nobody may pay it.') blocked?: boolean;
  @Optional(mapOf(slug, id), 'Its own account at each provider that passes its money on.') accounts?: Record<
    string,
    string
  >;
}

export class Merchant implements MerchantState {
  @Always('string') id!: string;
  @Always('integer') version!: number;
  @Always('string') name!: string;
  @Sometimes({ list: 'string' }) aliases?: readonly string[];
  @Always('string') category!: string;
  @Always('boolean') trusted!: boolean;
  @Always('boolean') irreversible!: boolean;
  @Always('boolean') blocked!: boolean;
  @Sometimes('object') accounts?: Record<string, string>;
}

export class AgentChanges implements Omit<AgentDetails, 'id'> {
  @Required(line(200)) name!: string;
  @Required(listOf(slug, 50)) roles!: string[];
  @Optional(oneOf(MODEL_LOCATIONS), 'Where its model runs. `cloud` whenever it is left out.') model?: ModelLocation;
  @Optional(line(200), 'Who runs the model. A consent to give raw values to a cloud model names them.') vendor?: string;
}

export class Agent implements AgentState {
  @Always('string') id!: string;
  @Always('integer') version!: number;
  @Always('string') name!: string;
  @Always({ list: 'string' }) roles!: readonly string[];
  @Always(MODEL_LOCATIONS) model!: ModelLocation;
  @Sometimes('string') vendor?: string;
  @Always('boolean', 'False while its kill switch is thrown.') enabled!: boolean;
}

export class DirectoryQuery extends PageQuery {
  @Optional(line(200), 'A part of the id or the name, in any letter case.') search?: string;
}
