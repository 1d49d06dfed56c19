import '@mantine/charts/styles.css';
import { BarChart } from '@mantine/charts';
import type { ReactElement } from 'react';
import { minorDigits } from '#core/money';
import { calendarDay } from '../../shared/format.js';
import { locale } from '../../shared/language.js';
import { amount } from '../kit/values.js';

interface ChartProps {
  days: { day: string; paidMinor: number }[];
  currency: string;
  label: string;
}

/** In a chunk of its own, since the chart library is as large as all the rest of the console. */
export function DailyChart({ days, currency, label }: ChartProps): ReactElement {
  const compact = new Intl.NumberFormat(locale, { notation: 'compact' });
  return (
    <BarChart
      h={260}
      data={days.map((totals) => ({ ...totals, day: calendarDay(totals.day, { month: 'short', day: 'numeric' }) }))}
      dataKey="day"
      series={[{ name: 'paidMinor', label, color: 'brand.5' }]}
      barChartProps={{ barCategoryGap: '18%' }}
      barProps={{ radius: [3, 3, 0, 0], isAnimationActive: false }}
      valueFormatter={(minor) => amount(minor, currency)}
      xAxisProps={{ minTickGap: 36 }}
      yAxisProps={{ width: 44, tickFormatter: (minor: number) => compact.format(minor / 10 ** minorDigits(currency)) }}
      tickLine="none"
      gridColor="gray.2"
      strokeDasharray="0"
    />
  );
}
