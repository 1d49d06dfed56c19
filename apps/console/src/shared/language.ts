export type Language = 'en' | 'zh';

const COOKIE = /(?:^|; )cs_language=(\w+)/;
const YEAR_SECONDS = 365 * 24 * 60 * 60;

function chosenLanguage(): Language {
  const wishes = [new URLSearchParams(location.search).get('lang'), COOKIE.exec(document.cookie)?.[1]];
  const known = [...wishes, ...navigator.languages].find((tag) => /^(en|zh)\b/i.test(tag ?? ''));
  return known?.toLowerCase().startsWith('zh') ? 'zh' : 'en';
}

/** Fixed while the page lives, so that messages and formats are plain values. */
export const language: Language = chosenLanguage();
export const locale: string = language === 'zh' ? 'zh-Hans-CN' : 'en';

/** Picks a page's messages. The English ones give the type, so a missing translation does not compile. */
export function messages<Messages>(all: { en: Messages; zh: NoInfer<Messages> }): Messages {
  return all[language];
}

/** A cookie rather than local storage, which throws in the web views that have it switched off. */
export function switchLanguage(to: Language): void {
  document.cookie = `cs_language=${to}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
  const url = new URL(location.href);
  url.searchParams.delete('lang');
  history.replaceState(history.state, '', url);
  location.reload();
}
