import { z } from 'zod';
import { isStaffRole, STAFF_ROLES } from './domain/staff-sessions.js';

const LOOPBACK = /^http:\/\/(localhost|127\.0\.0\.1|\[::1\])([:/]|$)/;

/** `finance-team=finance, it-ops=admin`. A value may hold `=` itself, and may be given several roles. */
const roleMap = z
  .string()
  .transform((text) =>
    text
      .split(',')
      .filter((pair) => pair.trim() !== '')
      .map((pair) => {
        const [, value = '', role = ''] = /^(.*)=(.*)$/s.exec(pair) ?? [];
        return { value: value.trim(), role: role.trim() };
      }),
  )
  .refine(
    (pairs) => pairs.every(({ value, role }) => value !== '' && isStaffRole(role)),
    `must be pairs such as finance-team=finance, with commas between them. The roles are ${STAFF_ROLES.join(', ')}`,
  );

export const signInEnvironment = z
  .object({
    LOGIN_URL: z.url({ protocol: /^https?$/ }).optional(),
    OIDC_ISSUER: z
      .url()
      .refine((url) => url.startsWith('https://') || LOOPBACK.test(url), 'must start with https://')
      .optional(),
    OIDC_CLIENT_ID: z.string().trim().optional(),
    OIDC_CLIENT_SECRET: z.string().trim().optional(),
    OIDC_SCOPE: z
      .string()
      .regex(/(^| )openid( |$)/, 'must include openid')
      .default('openid profile email'),
    OIDC_ROLES_CLAIM: z.string().trim().default('groups'),
    OIDC_ROLES: roleMap.default([]),
  })
  .refine((env) => (env.OIDC_ISSUER === undefined) === (env.OIDC_CLIENT_ID === undefined), {
    path: ['OIDC_CLIENT_ID'],
    error: 'and OIDC_ISSUER must be set together',
  });

/** The sign-in settings. This is a class so that Nest can inject it. */
export class SignInOptions {
  constructor(readonly values: Readonly<z.output<typeof signInEnvironment>>) {}
}
