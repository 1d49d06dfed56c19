const PERCENT_ENCODED = String.raw`%(?:[0-7]|[cd][\da-f]%[89ab]|e[\da-f]%[89ab][\da-f]%[89ab])[\da-f]`;
/** Two stars make text bold. More of them mask digits, which must not close up into another number. */
const MARKUP = String.raw`\\[nrt"]|\\u[\da-f]{4}|${PERCENT_ENCODED}|&nbsp;|&#\d{2,4};|\*\*(?<!\*{3})(?!\*)`;
const ANYWHERE = new RegExp(MARKUP, 'gi');
const HERE = new RegExp(MARKUP, 'iy');
const ZERO_WIDTH_SPACE = 0x200b;
const NAMED: Readonly<Record<string, string>> = { '\\n': '\n', '\\r': '\r', '\\t': '\t', '\\"': '"', '&nbsp;': ' ' };

/** Where the next escape of JSON, a URL or HTML, or Markdown's bold, starts. -1 if there is none. */
export function nextMarkup(text: string, from = 0): number {
  ANYWHERE.lastIndex = from;
  return ANYWHERE.exec(text)?.index ?? -1;
}

export function markupAt(text: string, at: number): string | undefined {
  if (!'\\%&*'.includes(text.charAt(at))) return undefined;
  HERE.lastIndex = at;
  return HERE.exec(text)?.[0];
}

/** The code unit that it stands for. */
export function unitOf(markup: string): number {
  const named = NAMED[markup.toLowerCase()];
  if (named) return named.charCodeAt(0);
  if (markup.startsWith('%')) return Buffer.from(markup.replaceAll('%', ''), 'hex').toString().charCodeAt(0);
  return markup === '**' ? ZERO_WIDTH_SPACE : parseInt(markup.slice(2), markup.startsWith('&') ? 10 : 16);
}
