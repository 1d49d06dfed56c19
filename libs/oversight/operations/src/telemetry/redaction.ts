import type { Environment } from '#core/settings';

const HIDDEN = '[redacted]';
const SECRET_NAME = /KEY|SECRET|TOKEN|PASSWORD|HEADERS/;
/** Anything shorter is no secret, and hiding it would garble ordinary words. */
const MIN_SECRET_LENGTH = 8;

const SECRET_SHAPES: readonly RegExp[] = [
  /\b(?:cs[a-z]|[sr]k_(?:live|test)|whsec)_[\w-]{16,}/g,
  /\beyJ[\w-]+\.[\w-]+\.[\w-]*/g,
  /(?<=\bBearer )\S{16,}/gi,
  /(?<=:\/\/[^\s:/@]{0,256}:)\S{1,1024}(?=@)/g,
  /(?<=[?&]\w{0,16}password=)[^\s&]+/gi,
  /-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]*/g,
  // V8 quotes the text that it could not parse, which may be unsealed words.
  /(?<=Unexpected token )[^]{1,200}?(?= is not valid JSON)|"[^"]{1,200}"(?= is not valid JSON)/g,
];

export type Redact = (text: string) => string;

/** Hides secrets in log lines. Our own messages name none, but those of drivers and providers may. */
export function redactor(environment: Environment): Redact {
  const secrets = Object.entries(environment).flatMap(([name, value = '']) =>
    SECRET_NAME.test(name) && value.trim().length >= MIN_SECRET_LENGTH ? [value.trim()] : [],
  );
  return (text) =>
    [...secrets, ...SECRET_SHAPES].reduce<string>((shown, secret) => shown.replaceAll(secret, HIDDEN), text);
}
