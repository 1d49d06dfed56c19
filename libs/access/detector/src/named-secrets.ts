import { MAX_VALUE_LENGTH, type Scanner } from './scan.js';
import { canBePassword, looksChosen } from './secret-values.js';

export const PASSWORD_NAMES = [
  'pass(?:w(?:or)?d|phrase|code)|pwd|requirepass|identified by|securestring|密码|密碼|口令',
  '(?:pass|pin)(?<![a-z](?:pass|pin)|(?:tests?|boarding|gpio)[ _](?:pass|pin))',
  'pw(?<![a-z]pw)|psk(?<![a-z]psk)',
].join('|');
export const KEY_NAMES = [
  '(?:api|access|secret|private|account|app|client|signing|master|encryption|auth|subscription|license)[ _-]?keys?',
  'secret|token|credentials?|sess(?:ion)?_?id|ak/sk|密钥|秘钥|私钥|令牌|授权码',
].join('|');

/** Suffixes that still name a secret. Others, as in `password_hash` and `token_url`, name something else. */
const QUALIFIER = String.raw`[_-]?(?:base|value|data|prod(?:uction)?|staging|test|dev|live|old|new|confirm(?:ation)?)|_?\d(?=\W? ?[:=])`;
const NAME = new RegExp(`(?:(${PASSWORD_NAMES})|${KEY_NAMES})(?:${QUALIFIER})?(?![a-z](?<=[a-z]{2}))`, 'gi');
export const VALUE_CHARACTER = String.raw`[!#-&*-+\--:=?-Z^_a-z~]`;
/** What joins a name to its value in settings, code, markup and short sentences. */
export const JOINT = String.raw`["'\x60]?\]? {0,24}(?::=|: [|>]-?\r?\n|[:=] ?\[|[:=]>?|\||>(?:<!\[CDATA\[)?|(?:[是为]|(?:改|换|设|设置|重置)[成为]了?):?|(?:(?:for|of|to)(?: [\w.@-]{1,24}){1,3} )?is\b:?|(?<=密码|口令))`;
const ASSIGNED = new RegExp(
  String.raw`${JOINT} {0,24}(?:["'\x60]([!#-&(-_a-~]{4,256})["'\x60]|["'\x60“‘「]?(${VALUE_CHARACTER}{4,${MAX_VALUE_LENGTH}}))`,
  'y',
);

/** The most characters between a name and its value. */
const MAX_DISTANCE = 48;
const LINE_END = / *(?:[\r\n]|$)/y;

/** Finds a secret that is assigned to a name, as in `password=…`. */
export const scanAssignedSecrets: Scanner = (text, claim) => {
  NAME.lastIndex = 0;
  for (let name = NAME.exec(text); name; name = NAME.exec(text)) {
    ASSIGNED.lastIndex = NAME.lastIndex;
    const match = ASSIGNED.exec(text);
    if (!match) continue;
    const [whole, quoted, bare = ''] = match;
    const value = quoted ?? bare.replace(/\.$/, '');
    const start = match.index + whole.length - (quoted ? quoted.length + 1 : bare.length);
    LINE_END.lastIndex = ASSIGNED.lastIndex;
    const isLiteral = /^\W*[:=]/.test(whole) && (quoted !== undefined || LINE_END.test(text));
    const passes = name[1] && (isLiteral || /^\d+$/.test(value)) ? canBePassword : looksChosen;
    if (passes(value)) claim('SECRET', start, start + value.length);
    // A long value is not read again for each name inside it.
    if (value.length > 2 * MAX_DISTANCE) NAME.lastIndex = ASSIGNED.lastIndex - MAX_DISTANCE;
  }
};

export const MIN_KEY_LENGTH = 16;
const MIXED_WORD = new RegExp(
  String.raw`(?<![\w!#-&*-+\-./?@^~])(?=[^\d\s]{0,32}\d)(?=[^a-z\s]{0,32}[a-z])[\w!#-&*-+\-./?@^~]{8,${MAX_VALUE_LENGTH}}={0,2}`,
  'gi',
);
/** Text that introduces a value: punctuation alone, or the rest of a clause that ends by introducing something. */
const INTRODUCES =
  /^(?:[ \t"'`(,]+| -+>? |["']?\s*value[:=] ?["']?|: ?\w+ = ["']|(?:[ '][^\n.;=,"|]*|[^ -~\n。][^\n。;=]*)?(?:\b(?:is|to|was|be|now)|'s|[是为成]了?|:)\s{0,4}["'`“「]?)$/i;
/** Few words but passwords mix these marks with letters and digits, so they need no introduction. */
const MARKED = /^\w+[!#%@*$][\w!#%@*$]*$/;
const OTHER_SUBJECT =
  /\b(?:id|user(?:name)?|account|hash|commit|sent|file|name|version|ticket|request|code)\b|账[号户]|用户名|工号|编号|单号|版本|文件|算法/i;

/** A word of letters and digits that a sentence or a call gives as the password or key, a little after the name. */
export const scanMentionedSecrets: Scanner = (text, claim) => {
  let word: RegExpExecArray | null | undefined;
  NAME.lastIndex = 0;
  for (let name = NAME.exec(text); name; name = NAME.exec(text)) {
    if (!word || word.index < NAME.lastIndex) {
      MIXED_WORD.lastIndex = NAME.lastIndex;
      word = MIXED_WORD.exec(text);
      if (!word) return;
    }
    if (word.index - NAME.lastIndex > MAX_DISTANCE) continue;
    const between = text.slice(NAME.lastIndex, word.index);
    // In a sentence, "pass" and "pin" are verbs.
    if (between.length > 3 && /^p(?:ass|in)$/.test(name[0])) continue;
    const value = word[0].replace(/\.$/, '');
    const isIntroduced = INTRODUCES.test(between) && !OTHER_SUBJECT.test(between);
    if (!isIntroduced && !(name[1] && MARKED.test(value) && !between.includes('\n'))) continue;
    if ((name[1] ?? value.length >= MIN_KEY_LENGTH) && looksChosen(value))
      claim('SECRET', word.index, word.index + value.length);
  }
};
