import { line, mapOf, matching, nested, Required, Uses, type FieldType } from '#core/validation';
import { ACCOUNT_KEY, ACCOUNT_NAME, type AccountKey, type ChartAccount as Account } from './domain/accounts.js';

const accountName: FieldType = {
  ...matching(ACCOUNT_NAME, 'up to 200 characters, starting with a letter or digit, with no semicolon or double space'),
  schema: { type: 'string', maxLength: 200 },
};

class ChartAccount implements Account {
  @Required(line(40)) code!: string;
  @Required(accountName, 'A colon separates its levels.') name!: string;
}

@Uses(ChartAccount)
export class ChartOfAccounts {
  @Required(
    mapOf(
      matching(ACCOUNT_KEY, "one of the journal's accounts, such as bank or provider_balance:stripe"),
      nested(ChartAccount),
    ),
  )
  accounts!: Partial<Record<AccountKey, ChartAccount>>;
}
