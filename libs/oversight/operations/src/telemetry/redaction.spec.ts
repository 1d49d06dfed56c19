import { redactor } from './redaction.js';

const redact = redactor({ MASTER_KEY: 'plain-looking-value', HOST: 'db.example.com' });

it.each([
  ['using plain-looking-value at db.example.com', 'using [redacted] at db.example.com'],
  ['postgres://app:p@ss/w0rd@db:5432/ledger is down', 'postgres://app:[redacted]@db:5432/ledger is down'],
  ['redis://:hunter2@cache', 'redis://:[redacted]@cache'],
  ['postgres://db/x?password=hunter2&ssl=true', 'postgres://db/x?password=[redacted]&ssl=true'],
  [`key csk_${'a'.repeat(64)}.`, 'key [redacted].'],
  [`session css_${'a'.repeat(24)}_${'b'.repeat(64)}`, 'session [redacted]'],
  ['token eyJhbGciOiJFZERTQSJ9.eyJhIjoxfQ.c2ln', 'token [redacted]'],
  [`The settlement job failed for pay_${'a'.repeat(24)}`, `The settlement job failed for pay_${'a'.repeat(24)}`],
])('shows %s as %s', (text, shown) => {
  expect(redact(text)).toBe(shown);
});

it('hides the text that a JSON error quotes', () => {
  const parse = () => {
    try {
      JSON.parse('["buy insulin", insulin]');
    } catch (error) {
      throw new Error(redact(String(error)), { cause: error });
    }
  };
  expect(parse).toThrow(/^SyntaxError: Unexpected token \[redacted\] is not valid JSON$/);
});
