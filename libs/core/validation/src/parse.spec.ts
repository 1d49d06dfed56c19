import 'reflect-metadata';
import type { Refusal } from '#core/refusal';
import { listOf, mapOf, nested, refined } from './composites.js';
import { faultIn } from './faults.js';
import { amountMinor, anyList, currency, date, freeText, id, instant, integer, line, slug } from './field-types.js';
import { Optional, Required } from './fields.js';
import { parse, parseQuery } from './parse.js';

class Span {
  @Required(integer(0, 9)) from!: number;
  @Optional(integer(0, 9)) to?: number;
}

class Base {
  @Optional(id) userId?: string;
}

class Order extends Base {
  @Required(amountMinor) amountMinor!: number;
  @Optional(currency) currency?: string;
  @Optional(freeText(4)) words?: string;
  @Optional(line(4)) title?: string;
  @Optional(date) day?: string;
  @Optional(instant) at?: number;
  @Optional(refined(nested(Span), ' must not be empty', ({ from, to }: Span) => from !== to)) span?: Span;
  @Optional(listOf(slug, 3, 1)) tags?: string[];
  @Optional(listOf(nested(Span), 3)) spans?: Span[];
  @Optional(mapOf(slug, nested(Span))) named?: Record<string, Span>;
  @Optional(anyList(2, 1)) items?: unknown[];
}

function errorsOf(body: unknown): string[] {
  try {
    parse(Order, body);
    return [];
  } catch (error) {
    return (error as Refusal).details.errors as string[];
  }
}

const withFields = (json: string): unknown => JSON.parse(`{"amountMinor":1,${json}}`);
const entries = (count: number, value: unknown) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`n${index}`, value]));

describe('a valid body', () => {
  it('becomes plain objects, with fields in the order of their declaration and without nulls', () => {
    const span = { to: 2, from: 1 };
    const body = { named: { b: span, a: span }, spans: [span], at: '1970-01-01T08:00:01+08:00', day: null };
    const result = parse(Order, { ...body, amountMinor: 1, userId: 'u' });

    const read = { from: 1, to: 2 };
    const expected = { userId: 'u', amountMinor: 1, at: 1_000, spans: [read], named: { b: read, a: read } };
    expect(result).toStrictEqual(expected);
    expect(JSON.stringify(result)).toBe(JSON.stringify(expected));
  });

  it('keeps `constructor` where keys are data', () => {
    const body = withFields('"named":{"constructor":{"from":1}},"items":[{"constructor":"x"}]');
    expect(JSON.stringify(parse(Order, body))).toBe(JSON.stringify(body));
  });
});

describe('an invalid body', () => {
  it.each([
    ['"amountMinor":null', 'amountMinor is required'],
    ['"span":{"from":"1"}', 'span.from must be a whole number from 0 to 9'],
    ['"currency":"cny"', 'currency must be an ISO 4217 currency code, such as CNY or USD'],
    ['"words":"😀😀a"', 'words must be text of at most 4 characters'],
    ['"title":"  "', 'title must be one line of text, of 1 to 4 characters'],
    ['"title":"a\\u202e"', 'title must be one line of text, of 1 to 4 characters'],
    ['"day":"2027-02-30"', 'day must be a date such as 2027-01-31'],
    ['"span":[]', 'span must be an object'],
    ['"span":{}', 'span.from is required'],
    ['"span":{"from":1,"to":1}', 'span must not be empty'],
    ['"tags":"a"', 'tags must be a list of 1 to 3 items'],
    ['"tags":[]', 'tags must be a list of 1 to 3 items'],
    ['"tags":["a",["b"],null]', 'tags[1] must be a lower-case name such as digital or health_assistant'],
    ['"spans":{"from":1}', 'spans must be a list of 0 to 3 items'],
    ['"spans":[{"from":1},[{"from":1}]]', 'spans[1] must be an object'],
    ['"spans":[null]', 'spans[0] must be an object'],
    ['"spans":[{"from":1,"x":1},{}]', 'spans[0].x is not a known field'],
    ['"named":[]', 'named must be an object'],
    ['"named":{"a":null}', 'named.a must be an object'],
    ['"named":{"a":{},"B":{}}', 'named.a.from is required'],
    ['"named":{"$target":{}}', 'named.$target must be a lower-case name such as digital or health_assistant'],
    ['"items":[[[1]]]', 'items must be a list of at most 2 items, nested at most 1 deep'],
  ])('with %s is told: %s', (json, error) => {
    expect(errorsOf(withFields(json))).toEqual([error]);
  });

  it.each([null, [], 'text'])('such as %j is told to be an object', (body) => {
    expect(errorsOf(body)).toEqual(['The body must be a JSON object']);
  });

  it.each(['constructor', '__proto__', 'hasOwnProperty', 'toString', '#tags'])('may not have the field %s', (name) => {
    expect(errorsOf(withFields(`"${name}":{},"span":{"from":1,"${name}":null}`))).toEqual([
      `${name} is not a known field`,
      `span.${name} is not a known field`,
    ]);
  });

  it("hears of unknown fields, then of the class's own, then of inherited ones", () => {
    const names = errorsOf({ userId: '', day: '', ['x'.repeat(99)]: 1 }).map((error) => error.split(' ')[0]);
    expect(names).toEqual(['x'.repeat(40), 'amountMinor', 'day', 'userId']);
  });

  it('hears of ten faults at most, however many it has', () => {
    const first = Object.keys(entries(10, 0)).map((name) => `${name} is not a known field`);
    expect(errorsOf(entries(200_000, 0))).toEqual(first);
  });

  it('is refused whatever its depth', () => {
    const lists = `${'['.repeat(100_000)}${']'.repeat(100_000)}`;
    const body = withFields(['span', 'tags', 'spans', 'named', 'items'].map((name) => `"${name}":${lists}`).join());
    expect(errorsOf(body)).toHaveLength(5);
  });

  it('is not read beyond the bound of a list, or far beyond the first fault in a map', () => {
    const unread = {
      get from(): never {
        throw new Error('This was read.');
      },
    };
    const named = { ...entries(1_000, { from: 1 }), n250: {}, last: unread };
    expect(errorsOf({ amountMinor: 1, spans: Array(4).fill(unread), named })).toEqual([
      'spans must be a list of 0 to 3 items',
      'named.n250.from is required',
    ]);
  });
});

it('reads numbers and offsets from a query string, and leaves other text alone', () => {
  const query = { amountMinor: '12', words: '12', at: '1970-01-01T08:00:01 08:00' };
  expect(parseQuery(Order, query)).toEqual({ amountMinor: 12, words: '12', at: 1_000 });
  expect(() => parseQuery(Span, { from: '1.0' })).toThrow('from must be a whole number from 0 to 9.');
});

it('checks a value that is not a field', () => {
  expect(faultIn(id, 'a')).toBeUndefined();
  expect(faultIn(id, 'a b')).toBe(' must be an id of 1 to 128 characters, without spaces');
});

it('refuses declarations that class-validator would check only in part', () => {
  class Stricter extends Base {}
  expect(() => Required(id)(Stricter.prototype, 'userId')).toThrow('Stricter declares userId');
  expect(() => listOf(listOf(id, 1), 1)).toThrow('list of lists');
});
