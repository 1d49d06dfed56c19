import { ACCESS_POLICY } from '#access/consent';
import { assess, type LocalModel, SCREENING_POLICY } from '#access/screening';
import { type Case, score } from './score.js';
import { ENTITIES, type Language, MEANINGS, NEEDS } from './model-cases.js';

function caseOf(marked: string, lang: string): Case {
  const spans = [...marked.matchAll(/\{.+?\}|<.+?>/g)].map(({ 0: match, index }, before) => ({
    type: match.startsWith('{') ? 'PERSON' : 'ADDRESS',
    start: index - 2 * before,
    end: index - 2 * before + match.length - 2,
  }));
  return { text: marked.replace(/[{}<>]/g, ''), lang, spans };
}

/** Runs one at a time, and notes how long each took. */
async function timed<Input, Output>(inputs: Input[], run: (input: Input) => Promise<Output>) {
  const [outputs, times]: [Output[], number[]] = [[], []];
  for (const input of inputs) {
    const start = performance.now();
    outputs.push(await run(input));
    times.push(performance.now() - start);
  }
  return { outputs, medianMs: Math.round(times.sort((a, b) => a - b)[times.length >> 1] ?? 0) };
}

export async function measureEntities(
  model: LocalModel,
  language: Language,
  cases = ENTITIES[language].map((marked) => caseOf(marked, language)),
) {
  const { outputs, medianMs } = await timed(cases, ({ text }) => model.consult(text, ['entities']));
  const found = outputs.map((opinion) => [...(opinion?.entities ?? [])]);
  const [names, addresses] = [score(cases, found, ['PERSON']), score(cases, found, ['ADDRESS'])];
  return {
    names: names.labelled,
    namesFound: names.labelled - names.missed.length,
    addresses: addresses.labelled,
    addressesFound: addresses.labelled - addresses.missed.length,
    invented: names.invented.length + addresses.invented.length,
    failed: outputs.filter((opinion) => opinion?.report.failure).length,
    medianMs,
  };
}

/** `leaked` counts the sensitive texts that end up as `internal` with no person asked. */
export async function measureMeaning(model: LocalModel, language: Language) {
  const cases = Object.entries(MEANINGS[language]).flatMap(([category, texts]) =>
    texts.map((text) => ({ category, text })),
  );
  const { outputs, medianMs } = await timed(cases, async ({ category, text }) => {
    const report = (await model.consult(text, ['meaning']))?.report;
    const { label, waiting } = assess({ findings: [], model: report }, SCREENING_POLICY.defaults.thresholds);
    const isRight = report?.meanings?.[0]?.category === category;
    return { isRight, waiting, failure: report?.failure, leaked: category !== 'public' && label === 'internal' };
  });
  const count = (key: keyof (typeof outputs)[number]) => outputs.filter((output) => output[key]).length;
  return {
    texts: cases.length,
    right: count('isRight'),
    queued: count('waiting'),
    leaked: count('leaked'),
    failed: count('failure'),
    medianMs,
  };
}

/** Among every health field of the default tree. */
export async function measureNeeds(model: LocalModel, language: Language) {
  const topics = Object.entries(ACCESS_POLICY.defaults.nodes)
    .filter(([name]) => /^health\.\w+\./.test(name))
    .map(([name, { title = {} }]) => ({ name, descriptions: Object.values(title) }));
  const { outputs, medianMs } = await timed(NEEDS[language], async ([request, field]) => {
    const fields = (await model.select(request, topics)) ?? [];
    return { isFound: fields.includes(field), count: fields.length };
  });
  return {
    requests: outputs.length,
    found: outputs.filter(({ isFound }) => isFound).length,
    suggested: outputs.reduce((sum, { count }) => sum + count, 0),
    medianMs,
  };
}
