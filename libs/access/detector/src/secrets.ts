import { scanAssignedSecrets } from './named-secrets.js';
import { PLACED_SECRET_SCANNERS, scanSecretsNamedAfterwards } from './placed-secrets.js';
import { matching, type Scanner } from './scan.js';
import { isFilledIn, looksChosen } from './secret-values.js';

/** Keys whose issuers gave them a prefix so that they can be found. */
const ISSUED = [
  /sk-(?=[\w-]{0,40}[A-Z\d]|[a-z-]{0,16}[a-z]{20})[\w-]{20,}/, // OpenAI, Anthropic, DeepSeek, DashScope and others
  /[sr]k_(?:live|test|prod)_[A-Za-z\d]{10,}/,
  /whsec_[A-Za-z\d+/=]{20,}/,
  /(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}(?![A-Za-z\d])/,
  /(?:LTAI|AKID|AKLT)[A-Za-z\d]{12,}/, // Alibaba Cloud, Tencent Cloud, Volcengine
  /gh[pousr]_[A-Za-z\d]{20,}/,
  /github_pat_\w{22,}/,
  /gl(?:pat|ptt|rt|dt|cbt|oas)-[\w-]{20,}/,
  /(?:xox[abeoprs]|xapp)-[A-Za-z\d-]{10,}/,
  /hooks\.slack\.com\/(?:services|workflows)\/[\w/]{20,}/,
  /AIza[\w-]{30,}/,
  /(?:ya29\.|GOCSPX-)[\w-]{20,}/,
  /(?:npm|hf|gsk|r8|shp(?:at|ca|pa|ss)|do[opr]_v1|lin_api|ntn|sbp)_[A-Za-z\d]{30,}/,
  /(?:pypi-AgE|dckr_pat_|hv[sb]\.|sq0(?:atp|csp)-)[\w-]{20,}/,
  /(?:xai|pplx)-[A-Za-z\d]{40,}/,
  /SG\.[\w-]{16,64}\.[\w-]{16,}/,
  /(?:SK|key-|dapi)[a-f\d]{32}(?![A-Za-z\d])/,
  /(?:ATATT|ATCTT|ATBB)[\w=-]{28,}/, // Atlassian
  /(?:glsa|glc|sntry[su]|figd|pscale_(?:tkn|pw|oauth)|sb_secret|lsv2_(?:pt|sk)|pcsk|nfp|rubygems|sq[apu]|bkua)_[\w+/=-]{30,}/,
  /(?:nvapi|PMAK|tvly|NRAK|xkeysib|pul|bce-v3\/ALTAK)-(?=[\w/-]{0,40}[A-Z\d])[\w/-]{27,}/,
  /dp\.(?:pt|st|sa|ct)\.[\w.-]{40,}/, // Doppler
  /pat-(?:na|eu)\d-[a-f\d-]{36}/, // HubSpot
  /pat[A-Za-z\d]{14}\.[a-f\d]{64}/, // Airtable
  /(?:sk|secret)_[A-Za-z\d]{32,}/,
  /[a-f\d]{32}-us\d\d?(?![A-Za-z\d])/, // Mailchimp
  /[MNO][\w-]{23,25}\.[\w-]{6}\.[\w-]{27,}/, // Discord
  /discord(?:app)?\.com\/api\/webhooks\/\d{17,20}\/[\w-]{40,}/,
  /(?:open-apis\/bot\/v2\/hook\/|cgi-bin\/webhook\/send\?key=)[a-f\d-]{36}/, // Feishu, WeCom
  /(?<![+/])EAA(?=[A-Za-z\d]{0,40}[a-z])[A-Za-z\d]{90,}/, // Meta
  /AGE-SECRET-KEY-1[A-Z\d]{50,}/,
  /\d{8,10}:AA[\w-]{33}/, // Telegram
  /cs[a-z]?_[\w-]{40,}/,
];

const PEM_LABEL = '[A-Z\\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----';
/** With its end cut off, a key is still the lines of base64 that follow its header. */
const PEM = new RegExp(
  String.raw`-----BEGIN ${PEM_LABEL}(?:(?:[^-\0]|-(?!----)){0,16384}-----END ${PEM_LABEL}|(?:(?:\s|\\[rn]){1,8}[A-Za-z\d+/=]{16,}){0,256})`,
  'g',
);

export const SECRET_SCANNERS: readonly Scanner[] = [
  matching('SECRET', PEM),
  matching('SECRET', /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{2,}\.[\w-]*/g),
  // The lookahead skips short words, so that the long list of prefixes is not tried on each.
  matching(
    'SECRET',
    new RegExp(`(?<![A-Za-z\\d])(?=[\\w./:+=-]{12})(?:${ISSUED.map(({ source }) => source).join('|')})`, 'g'),
  ),
  matching('SECRET', /\b(?:Bearer|Authorization: ?(?:Basic|Token)) {1,3}([\w.~+/=-]{16,})/gi, looksChosen),
  matching('SECRET', /:\/\/[^\s:/@]{0,64}:([^\s/@]{1,128})(?=@[\w[])/g, isFilledIn),
  scanAssignedSecrets,
  ...PLACED_SECRET_SCANNERS,
  scanSecretsNamedAfterwards,
  matching('SECRET', /[?&](?:sig|X-Amz-Signature)=([\w%+/=-]{32,})/g),
];
