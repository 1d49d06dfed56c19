import type { AccessView, GrantView, ReadResult, RequestView } from '#access/consent';
import type { Page } from '#core/database';
import type { TaskWithToken } from '#context/tasks';
import { ensure, type DemoClient, styled } from '../demo-client.js';

const WALKER = 'demo-walker';
const COACH = 'coach';
const STEPS = 'health.vitals.steps';
const WORDS = '我今天运动量够吗';

const ENOUGH_STEPS = {
  fields: [STEPS],
  reason: 'To tell you whether you have moved enough today',
  days: 1,
  question: { comparison: '>=', threshold: 8_000 },
};
const MEDICATION = { fields: ['health.medication.current'], reason: 'To tailor the advice' };

const COLOURS = { ok: 'green', needs_consent: 'yellow', rejected: 'red' } as const;

async function meet(demo: DemoClient): Promise<{ session: string; token: string }> {
  const { admin, app, orchestrator } = demo.keys;
  await demo.call(admin, `PUT /v1/agents/${COACH}`, { name: '健康助手', roles: ['health_assistant'] });
  await demo.call(app, `PUT /v1/users/${WALKER}`, { timeZone: 'Asia/Shanghai', language: 'en' });
  const { token: session } = await demo.call<{ token: string }>(app, `POST /v1/users/${WALKER}/sessions`);
  const task = { userId: WALKER, agentId: COACH, purpose: 'fitness_coaching', utterance: WORDS };
  return { session, token: (await demo.call<TaskWithToken>(orchestrator, 'POST /v1/tasks', task)).token };
}

export async function healthQuestion(demo: DemoClient): Promise<void> {
  demo.scenario('An agent gets an answer, not the data, and only while the user consents');
  const { session, token } = await meet(demo);
  const read = async (body: object, expected: ReadResult['status']): Promise<ReadResult> => {
    const result = await demo.call<ReadResult>(token, 'POST /v1/data/reads', body);
    ensure(result.status === expected, `a read would be ${expected}, but it was ${JSON.stringify(result)}`);
    demo.say('Countersign', styled(COLOURS[expected], expected));
    return result;
  };

  demo.say('User', `“${WORDS}”`);
  demo.say('Agent', "asks whether today's steps reach 8,000");
  const request = `/v1/consent-requests/${(await read(ENOUGH_STEPS, 'needs_consent')).requestId ?? ''}`;
  demo.say('', `· ${(await demo.call<RequestView>(session, `GET ${request}`)).statement}`);
  demo.say('User', 'approves, with one tap');
  const { grantId } = await demo.call<GrantView>(session, `POST ${request}/approve`, { fields: [STEPS] });
  const answer = (await read(ENOUGH_STEPS, 'ok')).data?.[STEPS];
  ensure(typeof answer === 'boolean', 'the agent would get a yes or no');
  demo.say('', `· ${answer ? 'Yes' : 'No'}, by the sample source's made-up data. The agent never sees the count.`);

  demo.say('Agent', "asks for the user's medication too");
  for (const { code, message } of (await read(MEDICATION, 'rejected')).withheld)
    demo.say('', `· ${message} ${styled('dim', code)}`);

  demo.say('User', 'revokes the consent');
  await demo.call(session, `DELETE /v1/grants/${grantId}`);
  demo.say('Agent', 'asks about the steps again');
  await read(ENOUGH_STEPS, 'needs_consent');

  demo.say('User', 'looks at who read what, and why');
  for (const access of (await demo.call<Page<AccessView>>(session, 'GET /v1/me/accesses')).items.reverse())
    demo.say(
      '',
      `· ${access.agentName}, ${access.field} (${access.form.kind}), ${access.outcome}: “${access.reason ?? ''}”`,
    );
}
