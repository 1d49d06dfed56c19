import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import ts from 'typescript';
import { allDeciders, type Deciders } from '../src/index.js';

// The source is the witness here: whatever it declares as a decider, replay has to find and be able to feed.

const OPTIONS = {
  strict: true,
  types: [],
  lib: ['lib.es2023.d.ts'],
  paths: { '#*': [resolve('libs/*/src/index.ts')] },
};
const SAMPLE = resolve('libs/policy/src/domain/sample.ts');
const SAMPLE_TEXT = `
  import type { Decider } from '#ledger';
  import type { PolicyVersion } from '#policy';
  const hidden: Decider<object> = { name: 'Hidden', decide: () => [] };
  export const governed: Decider<{ facts?: { policy: PolicyVersion<object> } }> = { name: 'PublishPolicy', decide: () => [] };
  export const dated: Decider<{ days: readonly Date[] }> = { name: 'SaveUser', decide: () => [] };`;

const sources = ['libs', 'apps'].flatMap((root) =>
  readdirSync(root, { recursive: true, encoding: 'utf8' })
    .filter((file) => /^(?!console|client)[^/]+\/src\/.*(?<!\.spec|\.d)\.ts$/.test(file))
    .map((file) => resolve(join(root, file))),
);

let program: ts.Program;
let deciders: Deciders;

beforeAll(async () => {
  deciders = await allDeciders();
  const host = ts.createCompilerHost(OPTIONS);
  const readFile = host.readFile.bind(host);
  // Other people's types are not needed, and would take many seconds to load.
  host.fileExists = (path) => !path.includes('node_modules') && ts.sys.fileExists(path);
  host.readFile = (path) => (path === SAMPLE ? SAMPLE_TEXT : readFile(path));
  program = ts.createProgram([...sources, SAMPLE], OPTIONS, host);
});

/** The path to the first part of the type that has a method, and so is more than its JSON. */
function beyondJson(type: ts.Type, seen = new Set<ts.Type>()): string | undefined {
  const checker = program.getTypeChecker();
  if (seen.has(type)) return undefined;
  seen.add(type);
  const first = (types: readonly ts.Type[]) =>
    types.map((each) => beyondJson(each, seen)).find((path) => path !== undefined);
  if (type.isUnionOrIntersection()) return first(type.types);
  if (!(type.flags & ts.TypeFlags.Object)) return type.flags & ts.TypeFlags.BigIntLike ? '' : undefined;
  if (type.getCallSignatures().length > 0) return '';
  const indexed = checker.getIndexInfosOfType(type).map((info) => info.type);
  if (indexed.length > 0) return first(indexed);
  for (const property of type.getProperties()) {
    const path = beyondJson(checker.getTypeOfSymbol(property), seen);
    if (path !== undefined) return `.${property.name}${path}`;
  }
  return undefined;
}

/** For each object with a `decide` in the file: its name, and why it could not be replayed. */
function decidersIn(path: string) {
  const checker = program.getTypeChecker();
  const found: { name: string; fault?: string }[] = [];
  const visit = (node: ts.Node) => {
    ts.forEachChild(node, visit);
    if (!ts.isObjectLiteralExpression(node)) return;
    const member = (name: string) => node.properties.find((each) => each.name?.getText() === name);
    if (!member('decide')) return;
    const name = /'(\w+)'/.exec(member('name')?.getText() ?? '')?.[1] ?? `the decider in ${path}`;
    const decide = (checker.getContextualType(node) ?? checker.getTypeAtLocation(node)).getProperty('decide')!;
    const input = checker.getTypeOfSymbol(decide).getCallSignatures()[0]!.parameters[1];
    const lost = input && beyondJson(checker.getTypeOfSymbol(input));
    if (!deciders.has(name)) found.push({ name, fault: 'Export it from a file in a domain/ folder.' });
    else if (lost !== undefined && !member('restore'))
      found.push({ name, fault: `Give it a restore: JSON loses input${lost}.` });
    else found.push({ name });
  };
  visit(program.getSourceFile(path)!);
  return found;
}

it('can replay every decider that the source declares', () => {
  const declared = sources.flatMap(decidersIn);
  expect(declared.filter(({ fault }) => fault)).toEqual([]);
  expect(declared.map(({ name }) => name).sort()).toEqual([...deciders.keys()].sort());
});

it('would notice one that replay cannot find, or cannot give its input back', () => {
  expect(decidersIn(SAMPLE).map(({ fault }) => fault)).toEqual([
    'Export it from a file in a domain/ folder.',
    'Give it a restore: JSON loses input.facts.policy.toJSON.',
    expect.stringContaining('JSON loses input.days'),
  ]);
});
