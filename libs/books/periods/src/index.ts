export { type CalendarView, Periods } from './periods.js';
export { PeriodsModule } from './periods.module.js';
