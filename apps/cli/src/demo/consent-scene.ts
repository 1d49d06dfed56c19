import type { AccessView, GrantView, ReadResult, RequestView } from '#access/consent';
import type { Page } from '#core/database';
import type { TaskWithToken } from '#context/tasks';
import { ensure, type Stage, styled } from './stage.js';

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

async function meet(stage: Stage): Promise<{ session: string; token: string }> {
  const { admin, app, orchestrator } = stage.keys;
  await stage.call(admin, `PUT /v1/agents/${COACH}`, { name: '健康助手', roles: ['health_assistant'] });
  await stage.call(app, `PUT /v1/users/${WALKER}`, { timeZone: 'Asia/Shanghai', language: 'en' });
  const { token: session } = await stage.call<{ token: string }>(app, `POST /v1/users/${WALKER}/sessions`);
  const task = { userId: WALKER, agentId: COACH, purpose: 'fitness_coaching', utterance: WORDS };
  return { session, token: (await stage.call<TaskWithToken>(orchestrator, 'POST /v1/tasks', task)).token };
}

export async function healthQuestion(stage: Stage): Promise<void> {
  stage.scene('An agent gets an answer, not the data, and only while the user consents');
  const { session, token } = await meet(stage);
  const read = async (body: object, expected: ReadResult['status']): Promise<ReadResult> => {
    const result = await stage.call<ReadResult>(token, 'POST /v1/data/reads', body);
    ensure(result.status === expected, `a read would be ${expected}, but it was ${JSON.stringify(result)}`);
    stage.say('Countersign', styled(COLOURS[expected], expected));
    return result;
  };

  stage.say('User', `“${WORDS}”`);
  stage.say('Agent', "asks whether today's steps reach 8,000");
  const request = `/v1/consent-requests/${(await read(ENOUGH_STEPS, 'needs_consent')).requestId ?? ''}`;
  stage.say('', `· ${(await stage.call<RequestView>(session, `GET ${request}`)).statement}`);
  stage.say('User', 'approves, with one tap');
  const { grantId } = await stage.call<GrantView>(session, `POST ${request}/approve`, { fields: [STEPS] });
  const answer = (await read(ENOUGH_STEPS, 'ok')).data?.[STEPS];
  ensure(typeof answer === 'boolean', 'the agent would get a yes or no');
  stage.say('', `· ${answer ? 'Yes' : 'No'}, by the sample source's made-up data. The agent never sees the count.`);

  stage.say('Agent', "asks for the user's medication too");
  for (const { code, message } of (await read(MEDICATION, 'rejected')).withheld)
    stage.say('', `· ${message} ${styled('dim', code)}`);

  stage.say('User', 'revokes the consent');
  await stage.call(session, `DELETE /v1/grants/${grantId}`);
  stage.say('Agent', 'asks about the steps again');
  await read(ENOUGH_STEPS, 'needs_consent');

  stage.say('User', 'looks at who read what, and why');
  for (const access of (await stage.call<Page<AccessView>>(session, 'GET /v1/me/accesses')).items.reverse())
    stage.say(
      '',
      `· ${access.agentName}, ${access.field} (${access.form.kind}), ${access.outcome}: “${access.reason ?? ''}”`,
    );
}
