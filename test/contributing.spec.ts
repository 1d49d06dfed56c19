import { existsSync, readFileSync } from 'node:fs';

const page = readFileSync('CONTRIBUTING.md', 'utf8');
const links = [...page.matchAll(/\]\(([^)#]+)/g)].map(([, path]) => path!);

it('links only to files that exist', () => {
  expect(links.filter((path) => !existsSync(path))).toEqual([]);
});

it('shows code as it stands in the files that it links to', () => {
  const sources = links.filter((path) => path.endsWith('.ts')).map((path) => readFileSync(path, 'utf8'));
  const snippets = [...page.matchAll(/```ts\n([^`]+)```/g)].map(([, code]) => code!);
  expect(snippets).toHaveLength(4);
  expect(snippets.filter((code) => !sources.some((source) => source.includes(code)))).toEqual([]);
});
