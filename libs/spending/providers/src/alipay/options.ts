import { createPrivateKey, createPublicKey, KeyObject } from 'node:crypto';
import { z } from 'zod';
import { optional, origin, secureUrl, timeoutMs } from '../remote.js';

export const PRODUCT_CODE = 'GENERAL_WITHHOLDING';

const productCode = z.literal(
  PRODUCT_CODE,
  `must be ${PRODUCT_CODE}. Alipay charges a CYCLE_PAY_AUTH agreement only on its own schedule, not when an agent pays`,
);

export interface AlipayOptions {
  readonly appId: string;
  /** The application's RSA key, as PKCS #8 PEM. */
  readonly privateKey: string;
  /** Alipay's key, not the application's, as PEM. */
  readonly alipayPublicKey: string;
  /** Where Alipay sends notifications. Without it, it sends none. */
  readonly notifyUrl?: string;
  readonly baseUrl?: string;
  readonly timeoutMs?: number;
}

/** Alipay's tools show a key as bare Base64, OpenSSL writes PEM, and an environment file may escape its line breaks. */
function rsaKey(expected: string, ...readers: ((der: Buffer) => KeyObject)[]): z.ZodType<KeyObject> {
  const parse = (text: string): KeyObject | undefined => {
    const der = Buffer.from(text.replace(/-----[A-Z ]+-----|\\[rn]/g, ''), 'base64');
    for (const read of readers) {
      try {
        return read(der);
      } catch {
        // The next encoding may fit.
      }
    }
    return undefined;
  };
  const isRsa = (key: unknown): boolean => key instanceof KeyObject && key.asymmetricKeyType === 'rsa';
  return z
    .string()
    .transform(parse)
    .pipe(z.custom<KeyObject>(isRsa, `must be ${expected}, as PEM or Base64`));
}

export const alipayEnvironment = z
  .object({
    ALIPAY_APP_ID: z
      .string()
      .trim()
      .regex(/^\d{16,32}$/, 'must be the application id, of 16 or more digits'),
    ALIPAY_PRIVATE_KEY: rsaKey(
      'an RSA private key',
      (key) => createPrivateKey({ key, format: 'der', type: 'pkcs8' }),
      (key) => createPrivateKey({ key, format: 'der', type: 'pkcs1' }),
    ),
    ALIPAY_PUBLIC_KEY: rsaKey('an RSA public key', (key) => createPublicKey({ key, format: 'der', type: 'spki' })),
    ALIPAY_PRODUCT_CODE: optional(productCode),
    ALIPAY_NOTIFY_URL: optional(secureUrl),
    ALIPAY_BASE_URL: optional(origin),
    ALIPAY_TIMEOUT_MS: optional(timeoutMs),
  })
  .transform((env, context): AlipayOptions => {
    // With this common mix-up Alipay would take the money and we could not verify a single reply.
    if (createPublicKey(env.ALIPAY_PRIVATE_KEY).equals(env.ALIPAY_PUBLIC_KEY)) {
      const message = "must be Alipay's public key, not the application's";
      context.addIssue({ code: 'custom', path: ['ALIPAY_PUBLIC_KEY'], message });
    }
    return {
      appId: env.ALIPAY_APP_ID,
      privateKey: env.ALIPAY_PRIVATE_KEY.export({ format: 'pem', type: 'pkcs8' }).toString(),
      alipayPublicKey: env.ALIPAY_PUBLIC_KEY.export({ format: 'pem', type: 'spki' }).toString(),
      notifyUrl: env.ALIPAY_NOTIFY_URL,
      baseUrl: env.ALIPAY_BASE_URL,
      timeoutMs: env.ALIPAY_TIMEOUT_MS,
    };
  });
