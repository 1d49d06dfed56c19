import { hash } from 'node:crypto';
import { DAY_MS, periodAt } from '#core/time';
import type { Connector, DataRecord, DataValue, DataHolder, SourceQuery } from './connector.js';

const DAYS_OF_HISTORY = 90;

/** A whole number from `low` to `high`, which is always the same for one person, field and day. */
type Draw = (low: number, high: number) => number;

interface Series {
  readonly everyDays: number;
  readonly unit?: string;
  value(draw: Draw): DataValue;
}

const SERIES: Readonly<Record<string, Series>> = {
  'health.vitals.steps': { everyDays: 1, unit: 'steps', value: (draw) => draw(3_000, 13_000) },
  'health.vitals.heart_rate': { everyDays: 1, unit: '/min', value: (draw) => draw(58, 84) },
  'health.vitals.blood_pressure': {
    everyDays: 1,
    unit: 'mm[Hg]',
    value: (draw) => ({ systolic: draw(108, 134), diastolic: draw(68, 86) }),
  },
  'health.vitals.weight': { everyDays: 1, unit: 'kg', value: (draw) => draw(660, 680) / 10 },
  'health.vitals.height': { everyDays: 30, unit: 'cm', value: () => 170 },
  'health.vitals.sleep_minutes': { everyDays: 1, unit: 'min', value: (draw) => draw(330, 510) },
  'health.activity.active_minutes': { everyDays: 1, unit: 'min', value: (draw) => draw(10, 90) },
  'health.activity.workouts': { everyDays: 2, value: (draw) => ({ name: 'Running', minutes: draw(20, 60) }) },
  'health.medication.history': { everyDays: 30, value: () => ({ name: 'Amoxicillin 500 mg', status: 'completed' }) },
  'health.visits.encounters': { everyDays: 30, value: () => ({ name: 'General check-up', status: 'finished' }) },
  'health.conditions.diagnoses': { everyDays: 90, value: () => ({ name: 'Allergic rhinitis', status: 'active' }) },
  'health.reports.lab_results': {
    everyDays: 30,
    unit: 'mmol/L',
    value: (draw) => ({ name: 'Fasting glucose', value: draw(44, 58) / 10 }),
  },
  'health.genetic.variants': { everyDays: 90, value: () => ({ name: 'CYP2C19 genotype', value: '*1/*2' }) },
  'health.mental.assessments': { everyDays: 30, value: (draw) => ({ name: 'PHQ-9 total score', value: draw(0, 9) }) },
};

const FACTS: Readonly<Record<string, DataValue>> = {
  'health.medication.current': { name: 'Loratadine 10 mg', status: 'active' },
  'profile.identity.name': 'Sample User',
  'profile.identity.birth_date': '1990-06-15',
  'profile.contact.phone': '+12025550143',
  'profile.contact.email': 'sample.user@example.com',
  'profile.contact.address': { line: '1 Sample Road', city: 'Shanghai', postalCode: '200000', country: 'CN' },
};

/** Made-up data for the sandbox and the demo. Today's records are there from the first moment of the day. */
export class SampleConnector implements Connector {
  readonly name = 'sample';
  readonly sample = true;
  readonly knowsUserIds = true;

  serves(field: string, holder: DataHolder): boolean {
    return holder === 'user' && (Object.hasOwn(SERIES, field) || Object.hasOwn(FACTS, field));
  }

  fetch(query: SourceQuery): Promise<Map<string, DataRecord[]>> {
    return Promise.resolve(new Map(query.fields.map((field) => [field, recordsOf(field, query)])));
  }
}

function recordsOf(field: string, { subject, timeZone, now, from = -Infinity }: SourceQuery): DataRecord[] {
  const series = SERIES[field];
  if (!series) return [{ id: field, at: null, value: FACTS[field] ?? '' }];
  const records: DataRecord[] = [];
  let day = periodAt(now, timeZone, 'day');
  for (let age = 0; age < DAYS_OF_HISTORY && day.startsAt >= from; age++) {
    const id = `${field} ${day.date}`;
    const draw: Draw = (low, high) =>
      low + (parseInt(hash('sha256', `${subject} ${id} ${low}`).slice(0, 8), 16) % (high - low + 1));
    if (series.everyDays === 1 || (Date.parse(day.date) / DAY_MS) % series.everyDays === 0)
      records.push({ id, at: day.startsAt, value: series.value(draw), unit: series.unit });
    day = periodAt(day.startsAt - 1, timeZone, 'day');
  }
  return records;
}
