import { TextInput } from '@mantine/core';
import type { ReactElement, ReactNode } from 'react';
import { messages } from '../../shared/language.js';
import type { Answers } from '../kit/answers.js';
import { api } from '../kit/api.js';
import { Action } from '../kit/form.js';
import { w } from '../kit/words.js';

const t = messages({
  en: { taken: (id: string) => `The ID “${id}” is taken. Edit that entry instead.` },
  zh: { taken: (id) => `编号“${id}”已存在，请直接编辑该条目。` },
});

type Directory = 'listMerchants' | 'listAgents';

/** A PUT both creates and changes, so adding under an id that is in use would overwrite its entry. */
async function unusedId(list: Directory, id: string): Promise<string> {
  for await (const entry of api.paginate(list, { query: { search: id } })) {
    if (entry.id === id) throw new Error(t.taken(id));
  }
  return id;
}

interface EntryProps {
  list: Directory;
  /** The one to change. Without it, the form adds one. */
  entry: { id: string; name: string } | undefined;
  addLabel: string;
  save: (id: string, answers: Answers) => Promise<unknown>;
  /** The fields after the id and the name. */
  children: ReactNode;
}

/** Adds or changes an agent or a merchant. */
export function EntryForm({ list, entry, addLabel, save, children }: EntryProps): ReactElement {
  const submit = async (answers: Answers): Promise<unknown> =>
    save(entry?.id ?? (await unusedId(list, answers.text('id'))), answers);
  const opener = entry
    ? ({ look: 'row', label: w.edit, title: entry.id } as const)
    : ({ look: 'primary', label: addLabel } as const);
  return (
    <Action {...opener} verb={w.save} submit={submit} done={w.saved}>
      {!entry && <TextInput name="id" label={w.id} required data-autofocus />}
      <TextInput name="name" label={w.name} defaultValue={entry?.name} required />
      {children}
    </Action>
  );
}
