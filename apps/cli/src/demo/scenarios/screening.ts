import type { ReadResult } from '#access/consent';
import type { Screening } from '#access/screening';
import type { TaskWithToken } from '#context/tasks';
import { ensure, PIN, type DemoClient, styled } from '../demo-client.js';

const PATIENT = 'demo-patient';
const PHARMACIST = 'pharmacist';
const MEDICATION = 'health.medication.current';
const PHONE = '138 0013 8000';

/** Opens a task that has read the user's medication, with their consent. */
async function readMedication(demo: DemoClient): Promise<{ taskId: string; drug: string }> {
  const { admin, app, orchestrator } = demo.keys;
  await demo.call(admin, `PUT /v1/agents/${PHARMACIST}`, { name: '用药助手', roles: ['health_assistant'] });
  await demo.call(app, `PUT /v1/users/${PATIENT}`, { timeZone: 'Asia/Shanghai' });
  const { token: session } = await demo.call<{ token: string }>(app, `POST /v1/users/${PATIENT}/sessions`);
  await demo.call(session, 'POST /v1/me/factors', PIN);
  const task = {
    userId: PATIENT,
    agentId: PHARMACIST,
    purpose: 'medication_management',
    utterance: '帮我跟健身房请个假',
  };
  const { id, token } = await demo.call<TaskWithToken>(orchestrator, 'POST /v1/tasks', task);
  demo.say('User', `“${task.utterance}”`);
  const read = (): Promise<ReadResult> =>
    demo.call(token, 'POST /v1/data/reads', { fields: [MEDICATION], reason: 'To see whether exercise is advisable' });
  const { requestId = '' } = await read();
  await demo.call(session, `POST /v1/consent-requests/${requestId}/approve`, { fields: [MEDICATION], factor: PIN });
  const drug = /"name":"(\w+)/.exec(JSON.stringify((await read()).data))?.[1];
  ensure(drug !== undefined, 'the agent would get the name of a drug');
  demo.say('Agent', "reads the user's medication, with their consent and PIN");
  return { taskId: id, drug: drug.toLowerCase() };
}

export async function screenedReply(demo: DemoClient): Promise<void> {
  demo.scenario('A phone number and a drug name are stopped on their way out');
  const { taskId, drug } = await readMedication(demo);
  const draft = `她最近在吃${drug}，这周先不来了，有事请打${PHONE}。`;
  demo.say('Agent', `drafts a reply to the gym: “${draft}”`);
  const { verdict, text, findings, layers } = await demo.call<Screening>(
    demo.keys.orchestrator,
    `POST /v1/tasks/${taskId}/screenings`,
    {
      text: draft,
      audience: 'third_party',
    },
  );
  ensure(text !== null && !text.includes(drug) && !text.includes(PHONE), 'the drug and the number would be redacted');
  demo.say('Countersign', `${styled('yellow', verdict)}: “${text}”`);
  for (const { type, source, start, end } of findings) {
    const why = source ? `no pattern matches it, but this task read it from ${source}` : 'found by the rules';
    demo.say('', `· ${draft.slice(start, end)}: ${why} ${styled('dim', type)}`);
  }
  demo.say('', `· Layers that ran: ${layers.join(', ')}. The verdict is in the task's trace; the text is not.`);
}
