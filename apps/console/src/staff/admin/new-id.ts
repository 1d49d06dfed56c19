import { messages } from '../../shared/language.js';
import { api } from '../kit/api.js';

const t = messages({
  en: { taken: (id: string) => `The ID “${id}” is taken. Edit that entry instead.` },
  zh: { taken: (id) => `编号“${id}”已存在，请直接编辑该条目。` },
});

/** A PUT both creates and changes, so adding under an id that is in use would overwrite its entry. */
export async function unusedId(list: 'listMerchants' | 'listAgents', id: string): Promise<string> {
  for await (const entry of api.paginate(list, { query: { search: id } })) {
    if (entry.id === id) throw new Error(t.taken(id));
  }
  return id;
}
