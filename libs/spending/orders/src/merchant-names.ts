import { normalise } from '#core/amounts';
import { type Match, Phrases, type Unit } from './phrases.js';

export interface NamedMerchant {
  readonly id: string;
  readonly name: string;
  readonly aliases?: readonly string[];
}

/** The country and the trade, which people leave out of a Chinese name: 中国移动, 叮当快药. */
const GENERIC = /^中国(?=..)|(?<=..)(咖啡|外卖|音乐|视频|快药|大?药房|出行|打车|商城|超市)$/;

/** People also leave out the apostrophes, hyphens and spaces of a name: "mcdonalds", "bluebottle", "door dash". */
function spellingsOf({ name, aliases = [] }: NamedMerchant): string[] {
  return [name, ...aliases]
    .flatMap((written) => [written, written.replace(/(?<=[a-z])(?=[A-Z])/g, ' ')])
    .map(normalise)
    .flatMap((full) => [full, full.replace(GENERIC, '')])
    .flatMap((plain) => [plain, plain.replace(/['.]/g, '').replaceAll('-', ' '), plain.replace(/['.\- ]/g, '')]);
}

/** Finds merchants in text by their names and aliases. Several merchants may share a name. */
export class MerchantNames {
  private readonly ids = new Phrases<string>();
  private readonly known = new Map<string, NamedMerchant>();

  constructor(merchants: Iterable<NamedMerchant> = []) {
    this.update(merchants);
  }

  /** Takes the whole directory. Only merchants whose objects are new are indexed again, so a large directory follows changes cheaply. */
  update(merchants: Iterable<NamedMerchant>): void {
    for (const merchant of merchants) {
      const before = this.known.get(merchant.id);
      if (before === merchant) continue;
      for (const spelling of before ? spellingsOf(before) : []) this.ids.entry(spelling).delete(merchant.id);
      for (const spelling of spellingsOf(merchant)) this.ids.entry(spelling).add(merchant.id);
      this.known.set(merchant.id, merchant);
    }
  }

  longestAt(units: readonly Unit[], start: number): Match<string> | undefined {
    return this.ids.longestAt(units, start);
  }
}
