export { ClosePeriods, SetCalendar } from './commands/periods.js';
export { PeriodsModule } from './periods.module.js';
export { type CalendarView, Periods } from './queries/periods.js';
