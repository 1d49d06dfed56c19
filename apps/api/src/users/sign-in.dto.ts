import { type PasskeyAnswer, STAFF_ROLES, type StaffIdentity, type StaffRole } from '#context/identity';
import { line, matching, Optional, Required } from '#core/validation';
import { Always, Sometimes } from '../http/replies.js';
import { passkeyAnswer } from './factor.dto.js';

export class UserCredential {
  @Optional(line(200), "What follows `#session=` in a session's `url`. It works once.") code?: string;
  @Optional(passkeyAnswer, 'Or else the answer to a sign-in challenge.') credential?: PasskeyAnswer;
}

export class BrowserSession {
  @Always('time') expiresAt!: string;
}

export class SignInMethods {
  @Sometimes('string', "The host's sign-in page for users. Add `returnTo`, the path to come back to.")
  loginUrl?: string;
  @Always('string', 'Passkeys work only on pages of this origin.') passkeyOrigin!: string;
  @Sometimes('string', 'Where staff begin to sign in through OpenID Connect. It takes a `returnTo` too.')
  oidcUrl?: string;
}

export class StaffCredential {
  @Required(line(200), 'An admin, finance, auditor or reviewer key.') key!: string;
}

export class OpenIdStart {
  @Optional(matching(/^\/console(\/[\w%@:-][\w%@:.-]*){0,8}\/?(\?[\w%&=+:.,-]{0,500})?$/, 'a path in the console'))
  returnTo?: string;
}

export class StaffProfile {
  @Always('string', 'As the log names them.') id!: string;
  @Always('string') name!: string;
  @Always(STAFF_ROLES, 'The first of `roles`.') role!: StaffRole;
  @Always({ list: STAFF_ROLES }, 'A key has one. An identity provider may give several.') roles!: readonly StaffRole[];
  @Always(['key', 'oidc']) method!: StaffIdentity['method'];
  @Sometimes('time', 'Absent for a bearer key, which is no session.') expiresAt?: string;
}
