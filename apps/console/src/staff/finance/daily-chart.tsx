import '@mantine/charts/styles.css';
import { BarChart } from '@mantine/charts';
import type { ReactElement } from 'react';
import { minorDigits } from '#money';
import { calendarDay } from '../../shared/format.js';
import { locale } from '../../shared/language.js';
import { amount } from '../kit/values.js';

interface ChartProps {
  days: { day: string; paidMinor: number; refundedMinor: number }[];
  currency: string;
  labels: { paid: string; refunded: string };
}

/** In a chunk of its own, since the chart library is as large as all the rest of the console. */
export function DailyChart({ days, currency, labels }: ChartProps): ReactElement {
  const compact = new Intl.NumberFormat(locale, { notation: 'compact' });
  return (
    <BarChart
      h={280}
      data={days.map((totals) => ({ ...totals, day: calendarDay(totals.day, { month: 'short', day: 'numeric' }) }))}
      dataKey="day"
      series={[
        { name: 'paidMinor', label: labels.paid, color: 'brand.5' },
        { name: 'refundedMinor', label: labels.refunded, color: 'yellow.4' },
      ]}
      // A day's refunds are drawn over its payments.
      barChartProps={{ barGap: '-100%', barCategoryGap: '22%' }}
      withLegend
      barProps={{ radius: [2, 2, 0, 0], isAnimationActive: false }}
      valueFormatter={(minor) => amount(minor, currency)}
      xAxisProps={{ minTickGap: 36 }}
      yAxisProps={{ width: 44, tickFormatter: (minor: number) => compact.format(minor / 10 ** minorDigits(currency)) }}
      tickLine="none"
      gridColor="gray.2"
      strokeDasharray="0"
    />
  );
}
