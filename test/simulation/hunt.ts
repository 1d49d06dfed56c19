// Takes a number of seeds and then pairs of a mutant and a rule. Prints each mutant that some seed catches by its rule.
import { runSeed } from './run.js';
import { MUTANTS } from './mutants.js';

const [seeds, ...pairs] = process.argv.slice(2);
for (let at = 0; at < pairs.length; at += 2) {
  const [name, rule] = pairs.slice(at, at + 2) as [string, string];
  const mutant = MUTANTS[name];
  if (!mutant) throw new Error(`There is no mutant called ${name}`);
  let caught = false;
  for (let seed = 1; seed <= Number(seeds) && !caught; seed++)
    caught = (await runSeed(seed, mutant)).violations.some((violation) => violation.rule === rule);
  if (caught) console.log(name);
}
