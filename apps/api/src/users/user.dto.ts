import { type Language, LANGUAGES, type Profile } from '#context/directory';
import { currency, flag, listOf, matching, oneOf, Optional, timeZone } from '#core/validation';
import { Always, Sometimes } from '../http/replies.js';

export class UserChanges implements Partial<Profile> {
  @Optional(timeZone, 'UTC for a new user.') timeZone?: string;
  @Optional(listOf(currency, 200), 'None for a new user.') currencies?: string[];
  @Optional(flag, 'False for a new user.') paymentsEnabled?: boolean;
  @Optional(oneOf(LANGUAGES), 'Without it, reasons are in the language of their words.') language?: Language;
}

export class User implements Profile {
  @Always('string') id!: string;
  @Always('string') timeZone!: string;
  @Always({ list: 'string' }) currencies!: readonly string[];
  @Always('boolean') paymentsEnabled!: boolean;
  @Sometimes(LANGUAGES) language?: Language;
}

export class NewSession {
  @Optional(
    matching(/^\/(me(\/[a-z]{1,20})?|approve\/\w{1,64})$/, 'a path such as /me or /approve/pay_…'),
    'The page that `url` opens: `/me` by default. Pass on the `returnTo` that your LOGIN_URL was given.',
  )
  returnTo?: string;
}

export class Session {
  @Always('string', "The user's bearer credential. Never give it, or the URL, to an agent.") token!: string;
  @Always('string', 'Signs one browser in. Under PAGES_URL it is your page, with the token in its fragment.')
  url!: string;
  @Always('time') expiresAt!: string;
}
