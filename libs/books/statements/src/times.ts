import { DateTime, Info } from 'luxon';
import { Convention } from './convention.js';
import { BadValue, type Warn } from './refusals.js';
import type { Period } from './statement.js';

type DateOrder = 'dmy' | 'mdy';

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;
/** Zones change their offset only on a quarter of an hour. */
const OFFSET_SPAN_MS = 15 * MINUTE_MS;
const MAX_CACHED_OFFSETS = 100_000;
const YEARS = { first: 1990, last: 2099 };
/** 1 January 1970, as spreadsheets number their days. */
const SERIAL_EPOCH_DAY = 25_569;
const MAX_LENGTH = 64;

const PLAIN = /^\d{4}-\d\d-\d\d [0-2]\d:[0-5]\d:[0-5]\d$/;
const CLOCK =
  /(?:T|,? )(上午|下午)? ?(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)? ?([AP]M)? ?(?:Z|UTC|GMT)?([-+]\d\d:?\d\d|[-+]\d\d)?$/;
const YEAR_FIRST = /^(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?$/;
const YEAR_LAST = /^(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)$/;
const DAY_THEN_NAME = /^(\d\d?)\.?[- ]([A-Z]{3,9})\.?,?[- ](\d{4}|\d\d)$/;
const NAME_THEN_DAY = /^([A-Z]{3,9})\.? (\d\d?),? (\d{4})$/;
const COMPACT = /^(\d{4})(\d\d)(\d\d)(?:[T ]?(\d\d)(\d\d)(\d\d))?$/;
const SERIAL = /^[3-7]\d{4}(?:[.,]\d+)?$/;
const UNIX = /^1\d{9}(\d{3})?$/;
const MONTHS = Info.months('long', { locale: 'en' }).map((name) => name.toUpperCase());

const notATime = (): BadValue => new BadValue('time_invalid', 'is not a date and time such as 2025-01-31 14:05:00.');

/** Midnight of that day, on a clock that has no zone. */
function dayOf(year: number, month: number, day: number): number {
  const midnight = Date.UTC(year, month - 1, day);
  const exists = month >= 1 && month <= 12 && day >= 1 && midnight < Date.UTC(year, month, 1);
  if (!exists || year < YEARS.first || year > YEARS.last) throw notATime();
  return midnight;
}

const fullYear = (year: string): number => Number(year.length === 2 ? `20${year}` : year);
const monthNamed = (name: string): number => MONTHS.findIndex((month) => month.startsWith(name)) + 1;

function timeOfDay([, before, hours, minutes, seconds = '0', fraction = '', after]: RegExpExecArray): number {
  const half = before ?? after;
  if (Number(hours) > (half ? 12 : 23) || Number(minutes) > 59 || Number(seconds) > 59) throw notATime();
  const hour = half ? (Number(hours) % 12) + (half === 'PM' || half === '下午' ? 12 : 0) : Number(hours);
  return (hour * 60 + Number(minutes)) * MINUTE_MS + Number(seconds + fraction.slice(0, 3).padEnd(3, '0'));
}

function statedOffset(clock: RegExpExecArray): number | undefined {
  const offset = clock[7]?.replace(':', '');
  if (offset === undefined) return /(Z|UTC|GMT)$/.test(clock[0]) ? 0 : undefined;
  const [hours, minutes] = [Number(offset.slice(1, 3)), Number(offset.slice(3))];
  if (hours > 14 || minutes > 59) throw notATime();
  return (offset.startsWith('-') ? -1 : 1) * (hours * 60 + minutes) * MINUTE_MS;
}

/** Reads the times of one file, however its spreadsheet's locale spells them. */
export class TimeNotation {
  readonly order: Convention<DateOrder>;
  /** The period that the file says it covers, which can show whether the day comes first. */
  period: Period | undefined;
  private readonly offsets = new Map<number, number>();

  constructor(
    readonly zone: string,
    private readonly givenOrder: DateOrder | undefined,
    private readonly warn: Warn,
  ) {
    this.order = new Convention(givenOrder, 'order of day and month');
  }

  read(text: string): number {
    if (PLAIN.test(text)) {
      const part = (start: number): number => (text.charCodeAt(start) - 48) * 10 + text.charCodeAt(start + 1) - 48;
      if (part(11) > 23) throw notATime();
      const seconds = part(11) * 3600 + part(14) * 60 + part(17);
      return this.inZone(dayOf(part(0) * 100 + part(2), part(5), part(8)) + seconds * 1000);
    }
    if (text.length > MAX_LENGTH) throw notATime();
    const normal = text
      .normalize('NFKC')
      .toUpperCase()
      .replace(/\s+/g, ' ')
      .replace(/日(?=\S)/, '日 ');
    if (UNIX.test(normal)) return Number(normal.padEnd(13, '0'));
    if (SERIAL.test(normal)) return this.fromSerial(Number(normal.replace(',', '.')));
    return this.fromWords(
      normal.replace(COMPACT, (_, ...parts: (string | undefined)[]) =>
        [parts.slice(0, 3).join('-'), ...(parts[3] ? [parts.slice(3, 6).join(':')] : [])].join(' '),
      ),
    );
  }

  private fromWords(text: string): number {
    const clock = CLOCK.exec(text);
    const midnight = this.readDay(text.slice(0, clock?.index));
    if (!clock) {
      this.warn('time_of_day_missing', 'Some dates have no time of day, and were read as the start of that day.');
      return DateTime.fromMillis(midnight, { zone: 'UTC' }).setZone(this.zone, { keepLocalTime: true }).toMillis();
    }
    const wall = midnight + timeOfDay(clock);
    const offset = statedOffset(clock);
    return offset === undefined ? this.inZone(wall) : wall - offset;
  }

  private fromSerial(days: number): number {
    this.warn('dates_are_serial', 'Some dates are spreadsheet day numbers, and were counted from the year 1900.');
    return this.inZone(Math.round(((days - SERIAL_EPOCH_DAY) * DAY_MS) / 1000) * 1000);
  }

  private readDay(text: string): number {
    let parts = YEAR_FIRST.exec(text);
    if (parts) return dayOf(Number(parts[1]), Number(parts[2]), Number(parts[3]));
    parts = DAY_THEN_NAME.exec(text);
    if (parts) return dayOf(fullYear(parts[3] ?? ''), monthNamed(parts[2] ?? ''), Number(parts[1]));
    parts = NAME_THEN_DAY.exec(text);
    if (parts) return dayOf(Number(parts[3]), monthNamed(parts[1] ?? ''), Number(parts[2]));
    parts = YEAR_LAST.exec(text);
    if (!parts) throw notATime();
    const [first, second, year, dotted] = [Number(parts[1]), Number(parts[3]), parts[4] ?? '', parts[2] === '.'];
    const order = this.orderOf(first, second, fullYear(year), dotted);
    // 24/01/25 may as well be the 25th of January 2024.
    const showsMonthFirst = order === 'mdy' || (first === second && this.order.value === 'mdy');
    if (year.length === 2 && !dotted && !this.givenOrder && !showsMonthFirst) {
      throw new BadValue('ambiguous', 'has a two-digit year that may come first or last; give --date-order.');
    }
    return order === 'dmy' ? dayOf(fullYear(year), second, first) : dayOf(fullYear(year), first, second);
  }

  private orderOf(first: number, second: number, year: number, dotted: boolean): DateOrder {
    if (first === second || Math.min(first, second) > 12) return 'dmy';
    if (Math.max(first, second) > 12) return this.order.shown(first > 12 ? 'dmy' : 'mdy');
    if (this.order.value === undefined) {
      // No locale writes month.day.year.
      const dayFirst = dotted || this.isInPeriod(dayOf(year, second, first));
      const monthFirst = !dotted && this.isInPeriod(dayOf(year, first, second));
      if (dayFirst !== monthFirst) this.order.shown(dayFirst ? 'dmy' : 'mdy');
    }
    return this.order.needed('may have the day or the month first; say which with --date-order dmy or mdy.');
  }

  private isInPeriod(midnight: number): boolean {
    const noon = this.inZone(midnight + DAY_MS / 2);
    return this.period !== undefined && noon >= this.period.from && noon < this.period.to;
  }

  private inZone(wall: number): number {
    const span = Math.floor(wall / OFFSET_SPAN_MS);
    let offset = this.offsets.get(span);
    if (offset === undefined) {
      if (this.offsets.size >= MAX_CACHED_OFFSETS) this.offsets.clear();
      offset = this.offsetAt(wall);
      this.offsets.set(span, offset);
    }
    return wall - offset;
  }

  private offsetAt(wall: number): number {
    const zone = Info.normalizeZone(this.zone);
    const [before, after] = [zone.offset(wall - DAY_MS), zone.offset(wall + DAY_MS)];
    if (before === after) return before * MINUTE_MS;
    const [offset, other] = [before, after].filter((minutes) => zone.offset(wall - minutes * MINUTE_MS) === minutes);
    if (offset === undefined) {
      throw new BadValue('time_invalid', `never happened in ${this.zone}, whose clocks skipped it; check --time-zone.`);
    }
    if (other !== undefined) {
      this.warn('time_repeated', `Some times came twice in ${this.zone} as its clocks went back; the first was taken.`);
    }
    return offset * MINUTE_MS;
  }
}
