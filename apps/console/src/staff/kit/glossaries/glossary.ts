export type Tone = 'green' | 'yellow' | 'red' | 'gray' | 'brand';
export type Glossary = Readonly<Record<string, readonly [en: string, zh: string, tone?: Tone] | undefined>>;
