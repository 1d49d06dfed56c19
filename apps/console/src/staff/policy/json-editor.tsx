import { Textarea } from '@mantine/core';
import type { ReactElement } from 'react';
import { messages } from '../../shared/language.js';
import type { Answers } from '../kit/answers.js';
import { Action } from '../kit/form.js';

const t = messages({
  en: {
    json: 'Edit as JSON',
    document: 'Policy',
    notObject: 'A policy is a JSON object.',
  },
  zh: {
    json: '以 JSON 编辑',
    document: '策略',
    notObject: '策略必须是 JSON 对象。',
  },
});

interface JsonEditorProps {
  document: object;
  verb: string;
  save: (document: object) => Promise<unknown>;
  done?: string;
}

/** For what the forms do not offer. The service checks the rest. */
export function JsonEditor({ document, verb, save, done }: JsonEditorProps): ReactElement {
  const read = (answers: Answers): object => {
    const value = answers.json('document');
    if (typeof value !== 'object' || value === null || Array.isArray(value)) throw new Error(t.notObject);
    return value;
  };
  return (
    <Action wide label={t.json} verb={verb} done={done} submit={(answers) => save(read(answers))}>
      <Textarea
        name="document"
        label={t.document}
        rows={20}
        spellCheck={false}
        classNames={{ input: 'code' }}
        defaultValue={JSON.stringify(document, null, 2)}
      />
    </Action>
  );
}
