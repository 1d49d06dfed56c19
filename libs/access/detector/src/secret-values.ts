const PLACEHOLDER =
  /^(?:[$%]\W|\$[A-Z_]+$|\$[a-z_]+$|%\w+%$|[<{[(]|\/\/|\.{0,2}\/[a-z]{2,12}\/|(.)\1{2}(?<!\d)|your|example|change_?me|process\.|os\.|https?:|\d{4}-\d\d-\d\d(?:T|$))/i;
const CODE =
  /^[a-z_]\w*(?:(?:\??\.[a-z_]\w*)+!?$|\(\d*\)$)|^(?:sha|md|rsa|aes|base|pbkdf|argon|u?int|utf)-?\d+[a-z]{0,5}$/i;
/** What a form or a schema says about a password. */
const REMARK = /pass|pwd|secret|^(?:\w+(?:ed|ing|ion|able)|optional|incorrect|mismatch|forgotten|unknown)$/i;

/** Prose, placeholders and code follow the word "password" more often than a password does. */
export function looksChosen(value: string): boolean {
  if (value.length < 6 || PLACEHOLDER.test(value) || CODE.test(value)) return false;
  return /\d|.[!@#$%^&*+]./.test(value) || (value.length >= 20 && /^[A-Za-z/]+$/.test(value) && /[A-Z]{2}/.test(value));
}

/** Where nothing but a password can stand, plain words and a short PIN count too. */
export function canBePassword(value: string): boolean {
  return (
    looksChosen(value) ||
    (/^(?:\d{4,5}|[a-z][a-z-]{7,}[!?]?)$/i.test(value) && !PLACEHOLDER.test(value) && !REMARK.test(value))
  );
}

/** A manual's example has a variable or the field's own name where the password would be. */
export const isFilledIn = (value: string): boolean =>
  !/^[$<*{[]|^%(?![\da-f]{2})|^(?:(?:my|your)?[_-]?(?:pass(?:w(?:or)?d)?|pwd|secret|token)|x+)$/i.test(value);

export const looksRandom = (value: string): boolean =>
  /^[\da-f]{32,}$/i.test(value) || (/[a-z]/.test(value) && /[A-Z].*[A-Z]/.test(value) && /\d/.test(value));
