import { GUARDED_WORDS, KNOWN_LANGUAGE, OTHER_SCRIPT } from './guarded-words.js';
import { type Coding, type Concept, hasCode, LOINC, type Resource } from './resources.js';

export const GENETIC_CODES = ['69548-6', '81252-9', '84413-4', '84414-2', '48018-6'];
/** The total scores of PHQ-9, PHQ-2 and GAD-7. */
export const MENTAL_CODES = ['44261-6', '55758-7', '70274-6'];
const LABELS = ['R', 'V', 'PSY', 'PSYTHPN', 'GDIS', 'BH', 'MH', 'ETH', 'ETHUD', 'OPIOIDUD', 'SUD'];

/** The systems in which a code alone tells whether it is psychiatric. SNOMED CT and RxNorm are not among them. */
const CHAPTERS: readonly { readonly system: RegExp; readonly guarded: RegExp }[] = [
  // Beside chapter F: intentional self-harm, and a suicide attempt, thoughts of it or a history of it.
  { system: /icd-?10|\.113883\.6\.(3|90)$/i, guarded: /^(F|X[67]|X8[0-4]|T14\.?91|R45\.?85|Z91\.?5)/i },
  { system: /icd-?9|\.113883\.6\.(42|103)$/i, guarded: /^(29\d|3[01]\d|E95)/i },
  { system: /icd-?11|\/icd\/release\/11/i, guarded: /^6/ },
  { system: /icpc/i, guarded: /^P/i },
  { system: /\/atc\b|\.113883\.6\.73$/i, guarded: /^N0(5|6|7B)/i },
];

const chapterOf = ({ system = '' }: Coding): RegExp | undefined =>
  CHAPTERS.find((chapter) => chapter.system.test(system))?.guarded;

function wordsOf(concept: Concept | undefined): string[] {
  const all = [concept?.text, ...(concept?.coding ?? []).map(({ display }) => display)];
  return all.flatMap((words) => (words && /\p{L}/u.test(words) ? words.normalize('NFKC') : []));
}

function hasGuardedCode(concept: Concept | undefined): boolean {
  return concept?.coding?.some((coding) => chapterOf(coding)?.test(coding.code ?? '')) ?? false;
}

/** Whether the source itself labels or codes it as restricted, genetic or psychiatric. */
export function isMarked({ meta, code, category = [] }: Resource): boolean {
  return (
    hasGuardedCode(code) ||
    hasCode({ coding: meta?.security }, LABELS) ||
    hasCode(code, [...GENETIC_CODES, ...MENTAL_CODES], LOINC) ||
    category.some((concept) => hasCode(concept, ['GE']))
  );
}

/** Whether any code or name of a record, or of the reason for it, is psychiatric or genetic. */
export function soundsGuarded(resource: Resource, ...more: (Concept | undefined)[]): boolean {
  const { code, category = [], type = [], serviceType, reasonCode = [], reasonReference = [] } = resource;
  const reasons = [...reasonCode, ...reasonReference.map(({ display }) => ({ text: display }))];
  return [code, serviceType, ...category, ...type, ...reasons, ...more].some(
    (concept) => hasGuardedCode(concept) || wordsOf(concept).some((words) => GUARDED_WORDS.test(words)),
  );
}

/** Whether a diagnosis, a drug or a visit has neither a code nor a name by which it could have been recognised. */
export function isInDoubt({ language = 'en' }: Resource, concept: Concept | undefined): boolean {
  const { coding = [] } = concept ?? {};
  const words = wordsOf(concept);
  const saysNothing = coding.length === 0 && concept?.text === undefined;
  if (saysNothing || coding.some((one) => one.code && chapterOf(one))) return false;
  return !KNOWN_LANGUAGE.test(language) || words.every((name) => OTHER_SCRIPT.test(name));
}
