import { createTheme, type CSSVariablesResolver } from '@mantine/core';

const CHINESE = '"PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", "Noto Sans SC"';
const SANS = `-apple-system, BlinkMacSystemFont, "Segoe UI", Roboto, "Helvetica Neue", Arial, ${CHINESE}, sans-serif`;

/** Shade 7 of each colour has a contrast of 4.5 to 1 or more against white, and against the colour's own tint. */
export const theme = createTheme({
  primaryColor: 'brand',
  primaryShade: 7,
  black: '#1a1f36',
  defaultRadius: 'md',
  cursorType: 'pointer',
  respectReducedMotion: true,
  fontFamily: SANS,
  fontFamilyMonospace: `ui-monospace, SFMono-Regular, Menlo, Consolas, "Liberation Mono", ${CHINESE}, monospace`,
  headings: {
    fontWeight: '650',
    sizes: { h1: { fontSize: '1.6rem' }, h2: { fontSize: '1.05rem' }, h3: { fontSize: '0.95rem' } },
  },
  // prettier-ignore
  colors: {
    brand: ['#f1f2fe', '#e2e4fc', '#c4c8f7', '#a2a8f0', '#8189e8', '#656edf', '#4e58d4', '#3b46c4', '#313aa5', '#282f86'],
    gray: ['#f7f8fa', '#f0f2f5', '#e5e8ed', '#d9dde4', '#c3c9d3', '#8b94a3', '#5c6577', '#474f60', '#333a49', '#1f2430'],
    green: ['#ecfaf1', '#d6f4e1', '#ade7c3', '#7dd5a0', '#4fbf7e', '#2aa561', '#158a4b', '#0c713c', '#095c31', '#074826'],
    red: ['#fef2f2', '#fde2e2', '#fbc5c5', '#f69c9c', '#ee6e6e', '#e24747', '#d02c2c', '#b41f24', '#951a1f', '#78171b'],
    yellow: ['#fff9e8', '#fdf0c6', '#fae092', '#f4ca57', '#e8b02a', '#cf9210', '#a97005', '#855500', '#6d4500', '#563600'],
  },
});

/** Mantine's own greys and reds for text are too faint to read. */
export const readableText: CSSVariablesResolver = ({ colors }) => ({
  variables: {},
  light: {
    '--mantine-color-dimmed': colors.gray[6],
    '--mantine-color-placeholder': '#6b7385',
    '--mantine-color-error': colors.red[7],
  },
  dark: {},
});
