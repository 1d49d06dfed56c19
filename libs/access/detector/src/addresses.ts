import { isIPv6 } from 'node:net';
import { announcedBy, isAlphanumericAt, matching, type Scanner } from './scan.js';

const MAX_LOCAL_PART = 64;
const MAX_HAN_LOCAL_PART = 4;
const DOMAIN =
  /@(?:[a-z\d\u00df-\u024f][a-z\d\u00df-\u024f-]{0,62}\.){1,8}(?:xn--[a-z\d-]{2,59}|[a-z]{2,24}|中国|公司)/gi;
const LOCAL = /[\w.%+'\u00c0-\u024f\u0400-\u04ff-]/;
const HAN = /\p{Script=Han}/u;
const SCALED_IMAGE = /^@\dx\.(?:png|jpe?g|gif|webp|svg)$/i;

function runStart(text: string, end: number, member: RegExp, maxLength: number): number {
  let start = end;
  while (end - start < maxLength && member.test(text.charAt(start - 1))) start--;
  return start;
}

export const scanEmails: Scanner = (text, claim) => {
  for (const { 0: domain, index: at } of text.matchAll(DOMAIN)) {
    let start = runStart(text, at, LOCAL, MAX_LOCAL_PART);
    // Chinese has no spaces, so it is part of the name only where there is no other.
    if (start === at) start = runStart(text, at, HAN, MAX_HAN_LOCAL_PART);
    const ellipsis = text.slice(start, at).lastIndexOf('...');
    if (ellipsis >= 0) start += ellipsis;
    while (/[.']/.test(text.charAt(start))) start++;
    if (start < at && !text.slice(start, at).includes('..') && !SCALED_IMAGE.test(domain))
      claim('EMAIL', start, at + domain.length);
  }
};

/** An address with spaces counts only after a word for mail, since "engineer @ example.com" names an employer. */
export const scanSpacedEmails: Scanner = matching(
  'EMAIL',
  /(?:mail|邮箱|邮件)(?:[ :=是为]|地址|address|is\b){0,8}([\w.+-]{1,64} ?@ ?(?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,24})/gi,
);

const OCTET = String.raw`(?:25[0-5]|2[0-4]\d|[01]?\d?\d)`;
const IPV4 = new RegExp(
  String.raw`(?<![A-Za-z\d](?<![Ii][Pp])|\d\.)(?:${OCTET}\.){3}${OCTET}(?![A-Za-z\d]|\.\d+\.\d|\.(?:tar|tgz|zip|jar|whl|rpm|deb|exe)\b)(?:/(?:3[0-2]|[12]?\d)(?!\d))?`,
  'g',
);
const isNumbering = announcedBy(
  String.raw`version|\b(?:ver|build|release|firmware|section|clause|chapter)|版本|固件|条款|章节|[第§]`,
);

export const scanIpv4: Scanner = matching('IP', IPV4, (_, text, start) => !isNumbering(text, start));

/** The longest address, with a label's last letters before it and punctuation after it. */
const MAX_IPV6_RUN = 56;
const IPV6_CHARACTER = /[\da-f:.]/i;
const PREFIX_LENGTH = /^\/(?:12[0-8]|1[01]\d|\d?\d)(?!\d)/;

/** Leaves out a label that runs into the address, as in `src:fe80::1` or `地址:::1`. */
function afterLabel(text: string, start: number, run: string): number {
  if (/^[:.](?!:[^:]|:$)/.test(run)) return start + 1;
  if (!isAlphanumericAt(text, start - 1)) return start;
  const label = /^(?:[a-f]*|6)[:.]/i.exec(run);
  return start + (label?.[0].length ?? run.length);
}

const withoutPunctuation = (run: string): string =>
  isAlphanumericAt(run, run.length - 1) ? run : run.replace(/\.+$|(?<!:):$/, '');

export const scanIpv6: Scanner = (text, claim) => {
  const anchor = /:[\da-f]{0,4}:[\da-f:.]*/gi;
  for (let match = anchor.exec(text); match; match = anchor.exec(text)) {
    const from = runStart(text, match.index, IPV6_CHARACTER, MAX_IPV6_RUN);
    if (anchor.lastIndex - from > MAX_IPV6_RUN) continue;
    const start = afterLabel(text, from, text.slice(from, anchor.lastIndex));
    const address = withoutPunctuation(text.slice(start, anchor.lastIndex));
    const end = start + address.length;
    // `Face::add` and `items[::2]` are code.
    const isCode =
      (address !== '::' && !/\d/.test(address)) ||
      (text[start - 1] === '[' && /^\d{0,2}::\d?$/.test(address) && isAlphanumericAt(text, start - 2));
    if (isCode || isAlphanumericAt(text, end) || !isIPv6(address)) continue;
    const prefix = text[end] === '/' ? PREFIX_LENGTH.exec(text.slice(end, end + 5)) : null;
    claim('IP', start, end + (prefix?.[0].length ?? 0));
  }
};
