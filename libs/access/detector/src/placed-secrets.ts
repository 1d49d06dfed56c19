import { JOINT, KEY_NAMES, PASSWORD_NAMES, VALUE_CHARACTER } from './named-secrets.js';
import { matching, type Scanner } from './scan.js';
import { isFilledIn, looksChosen, looksRandom } from './secret-values.js';

/** A word that may introduce a key, unless what stands before it says that this key is no secret. */
const BARE_KEY = String.raw`(?:key|\b[as]k|auth)(?<!(?:cache|primary|foreign|public|pub|gpg|pgp|idempotency|partition|sort|row|object|routing|site|host|["'])[ _-]?key)`;
const secretAfter = (before: string, value: string, passes: (value: string) => boolean, flags = 'gi'): Scanner =>
  matching('SECRET', new RegExp(`(?:${before})(${value})`, flags), passes);

/** Secrets that their place in a command, a call or a sentence gives away. */
export const PLACED_SECRET_SCANNERS: readonly Scanner[] = [
  secretAfter(
    String.raw`--(?:[a-z]{1,12}-)?(?:${PASSWORD_NAMES}|${KEY_NAMES}) {1,3}["']?`,
    `${VALUE_CHARACTER}{6,}`,
    looksChosen,
  ),
  secretAfter(
    [
      String.raw`\bcurl [^\n]{0,200}?(?:-u|--user) ["']?[\w.@-]{1,64}:`,
      String.raw`\b(?:mysql\w{0,5}|mariadb) (?:[^\n]{0,120}? )?-p["']?`,
      String.raw`\b(?:sshpass|docker login|mongo\w{0,7}) (?:[^\n]{0,120}? )?-p ?["']?`,
      String.raw`\bredis-cli (?:[^\n]{0,120}? )?-a ["']?`,
    ].join('|'),
    String.raw`[^\s"']{4,}`,
    // After `-p`, two numbers are ports.
    (value) => isFilledIn(value) && !/^\d+:\d+$/.test(value),
    'g',
  ),
  secretAfter(
    String.raw`${BARE_KEY}(?:-data)?${JOINT} {0,3}["'\x60]?`,
    String.raw`[A-Za-z\d+/]{20,}={0,2}(?![\w-]|\.\w)`,
    looksRandom,
  ),
  // The password in a pair of a user's name and password.
  secretAfter(
    String.raw`(?:login|auth\w{0,10}|credentials?|connect(?:ion)?)(?: ?= ?)?\((?:[^,\n]{1,120}, ?)?["'][^"'\n]{1,64}["'], ?["']|(?:(?:log|sign) ?in(?: with| as|:)|credentials(?: are|:)|账号:?) ?[\w.@-]{1,64} ?/ ?`,
    `${VALUE_CHARACTER}{6,}`,
    looksChosen,
  ),
];

const NAMED_AFTERWARDS =
  / (?:is|as) (?:the|my|your|our) (?:\w{1,12} )?pass(?:word|code)(?! reset)|(?:是|作为)[^\s,。是]{0,6}密码|@tcp\(|["']? ?\| ?(?:sudo )?(?:chpasswd|passwd|docker login)/g;
const WORD_BEFORE = /(?<=([\w!#-&*+.?@^~-]{6,64}))/y;

/** "… is the password", one that is piped to a command, and one in a Go data source name. */
export const scanSecretsNamedAfterwards: Scanner = (text, claim) => {
  for (const { index: end } of text.matchAll(NAMED_AFTERWARDS)) {
    WORD_BEFORE.lastIndex = end;
    const value = WORD_BEFORE.exec(text)?.[1];
    if (value && looksChosen(value)) claim('SECRET', end - value.length, end);
  }
};
