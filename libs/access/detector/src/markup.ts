const PERCENT_ENCODED = String.raw`%(?:[0-7]|[cd][\da-f]%[89ab]|e[\da-f]%[89ab][\da-f]%[89ab])[\da-f]`;
/** Two stars make text bold. More of them mask digits, which must not close up into another number. */
const MARKUP = String.raw`\\[nrt"]|\\u[\da-f]{4}|${PERCENT_ENCODED}|&nbsp;|&#\d{2,4};|\*\*(?<!\*{3})(?!\*)`;
const ANYWHERE = new RegExp(MARKUP, 'gi');
const HERE = new RegExp(MARKUP, 'iy');
const DOUBTFUL = new RegExp(String.raw`${PERCENT_ENCODED}|\w\*\*\w|\\token`, 'gi');
const ZERO_WIDTH_SPACE = 0x200b;
const NAMED: Readonly<Record<string, string>> = { '\\n': '\n', '\\r': '\r', '\\t': '\t', '\\"': '"', '&nbsp;': ' ' };

/** Where the next escape of JSON, a URL or HTML, or Markdown's bold, starts. -1 if there is none. */
export function nextMarkup(text: string, from = 0): number {
  ANYWHERE.lastIndex = from;
  return ANYWHERE.exec(text)?.index ?? -1;
}

/** Where the next doubtful markup starts, which may well be plain text: `5%13…`, `a**b`, or a path's `\token`. */
export function nextDoubtfulMarkup(text: string, from: number): number {
  DOUBTFUL.lastIndex = from;
  return DOUBTFUL.exec(text)?.index ?? -1;
}

export function markupAt(text: string, at: number): string | undefined {
  const unit = text.charCodeAt(at);
  if (unit !== 0x5c && unit !== 0x25 && unit !== 0x26 && unit !== 0x2a) return undefined;
  HERE.lastIndex = at;
  return HERE.exec(text)?.[0];
}

/** The code unit that a piece of markup stands for. */
export function unitOf(markup: string): number {
  const named = NAMED[markup.toLowerCase()];
  if (named) return named.charCodeAt(0);
  if (markup.startsWith('%'))
    return markup.length === 3
      ? parseInt(markup.slice(1), 16)
      : Buffer.from(markup.replaceAll('%', ''), 'hex').toString().charCodeAt(0);
  return markup === '**' ? ZERO_WIDTH_SPACE : parseInt(markup.slice(2), markup.startsWith('&') ? 10 : 16);
}
