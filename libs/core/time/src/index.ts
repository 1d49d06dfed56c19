export {
  type CalendarPeriod,
  type CalendarUnit,
  DAY_MS,
  HOUR_MS,
  isTimeZone,
  localHour,
  MINUTE_MS,
  periodAt,
  SECOND_MS,
  toIso,
} from './calendar.js';
export { Clock, pause } from './clock.js';
export { keepPolling } from './polling.js';
