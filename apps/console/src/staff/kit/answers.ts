import { isCurrency, minorDigits } from '#core/money';
import { messages } from '../../shared/language.js';
import { typedMinor, typedNumber } from '../../shared/typed.js';

const t = messages({
  en: {
    amount: (text: string, currency: string, example: string) =>
      `“${text}” is not an amount of ${currency}. Write it like ${example}.`,
    currency: (text: string) => `“${text}” is not a currency code, such as CNY or USD.`,
    integer: (text: string) => `“${text}” is not a whole number.`,
    json: (cause: string) => `This is not valid JSON: ${cause}`,
  },
  zh: {
    amount: (text, currency, example) => `“${text}”不是有效的 ${currency} 金额，请按 ${example} 的格式填写。`,
    currency: (text) => `“${text}”不是有效的币种代码，例如 CNY、USD。`,
    integer: (text) => `“${text}”不是整数。`,
    json: (cause) => `JSON 格式有误：${cause}`,
  },
});

/** What a person put in a form. A reader throws, in words for that person, when a field is not what it should be. */
export class Answers {
  constructor(private readonly form: FormData) {}

  text(name: string): string {
    const value = this.form.get(name);
    return typeof value === 'string' ? value.trim() : '';
  }

  optional(name: string): string | undefined {
    return this.text(name) || undefined;
  }

  oneOf<Code extends string>(name: string, codes: readonly Code[]): Code | undefined {
    return codes.find((code) => code === this.text(name));
  }

  flag(name: string): boolean {
    return this.form.has(name);
  }

  /** The values of the ticked boxes. */
  ticked(name: string): string[] {
    return this.form.getAll(name).filter((value) => typeof value === 'string');
  }

  list(name: string): string[] {
    const items = this.text(name).split(/[,，、\n]/);
    return items.map((item) => item.trim()).filter((item) => item !== '');
  }

  file(name: string): File {
    return this.form.get(name) as File;
  }

  integer(name: string): number {
    const text = typedNumber(this.text(name));
    if (!/^\d{1,15}$/.test(text)) throw new Error(t.integer(this.text(name)));
    return Number(text);
  }

  optionalInteger(name: string): number | undefined {
    return this.text(name) === '' ? undefined : this.integer(name);
  }

  currency(name: string): string {
    const code = this.text(name).toUpperCase();
    if (!isCurrency(code)) throw new Error(t.currency(this.text(name)));
    return code;
  }

  minor(name: string, currency: string): number {
    const minor = typedMinor(this.text(name), currency);
    const example = (1234).toFixed(minorDigits(currency));
    if (minor === undefined) throw new Error(t.amount(this.text(name), currency, example));
    return minor;
  }

  json(name: string): unknown {
    try {
      return JSON.parse(this.text(name));
    } catch (error) {
      throw new Error(t.json((error as Error).message), { cause: error });
    }
  }
}
