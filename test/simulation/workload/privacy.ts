import { CommandBus } from '@nestjs/cqrs';
import { ApproveConsent, DeclineConsent, ReadData, type ReadResult, RevokeGrant } from '#access/consent';
import { Erasures, PlaceLegalHold, ReleaseLegalHold, RequestErasure } from '#oversight/erasure';
import { OpenTask } from '#context/tasks';
import { HOUR_MS } from '#core/time';
import { type Client, type Person, PRIVATE } from './client.js';
import { DOCTOR, type Organisation } from './organisation.js';

/** Consent to the second needs the PIN. */
const FIELDS = ['health.vitals.steps', 'health.medication.current'];

interface Consultation {
  readonly person: Person;
  readonly taskId: string;
  readonly fields: string[];
}

/** An agent that reads health data, and users who consent, take it back, and ask to be erased. */
export class Privacy {
  private readonly consultations: Consultation[] = [];
  private readonly grants: { id: string; consultation: Consultation }[] = [];

  constructor(
    private readonly client: Client,
    private readonly organisation: Organisation,
  ) {}

  async consult(): Promise<void> {
    const { random } = this.client;
    const person = this.organisation.someone();
    const body = {
      userId: person.userId,
      agentId: DOCTOR,
      purpose: 'medical_consultation',
      utterance: PRIVATE,
      lifetimeSeconds: random.pick([3, 3_600, 86_400, 86_400]),
    };
    const task = await this.client.send('open task', { body }, ({ run, as }) =>
      run(new OpenTask({ request: body }, as('orchestrator'))),
    );
    if (!task) return;
    const fields = random.pick([FIELDS, FIELDS.slice(0, 1), FIELDS.slice(1)]);
    const consultation = { person, taskId: task.result.id, fields };
    this.consultations.push(consultation);
    await this.readAndAsk(consultation);
  }

  async readAgain(): Promise<void> {
    const consultation = this.client.random.recent(this.consultations);
    await (consultation ? this.readAndAsk(consultation) : this.consult());
  }

  /** With a read on each side of it, so that some revocations land while the data is being fetched. */
  async revoke(): Promise<void> {
    const grant = this.client.random.recent(this.grants);
    if (!grant) return;
    const { id, consultation } = grant;
    const { person } = consultation;
    const revoking = this.client.send('revoke grant', { userKey: person.userKey, id }, ({ run, asUser }) =>
      run(new RevokeGrant({ grantId: id }, asUser(person))),
    );
    await Promise.all([this.read(consultation), revoking]);
    await this.read(consultation);
  }

  /** Sometimes under a legal hold. The host signs the user up again once they are gone. */
  async erase(): Promise<void> {
    const { client, organisation } = this;
    const person = client.random.pick(organisation.people);
    const { userId, userKey } = person;
    const hold =
      client.random.chance(0.3) &&
      (await client.send('hold', { userKey }, ({ app, as }) =>
        app.get(CommandBus).execute(new PlaceLegalHold({ userId, reason: PRIVATE }, as('admin'))),
      ));
    let erasure = await client.send('erase', { userKey }, ({ app, as }) =>
      app.get(CommandBus).execute(new RequestErasure({ userKey }, as('app'))),
    );
    if (hold) {
      await client.world.timeline.sleep(client.random.between(0, 2_500));
      await client.send('release hold', { id: hold.id }, ({ app, as }) =>
        app.get(CommandBus).execute(new ReleaseLegalHold({ holdId: hold.id }, as('admin'))),
      );
    }
    for (let looks = 0; looks < 5 && erasure?.status !== 'erased'; looks++) {
      await client.world.timeline.sleep(1_000);
      erasure = await client.send('erasure status', { userKey }, ({ app }) => app.get(Erasures).status(userKey));
    }
    if (erasure?.status === 'erased' && organisation.people.includes(person)) await organisation.signUp(userId);
  }

  private async readAndAsk(consultation: Consultation): Promise<void> {
    const { client } = this;
    const { random, world } = client;
    const id = (await this.read(consultation))?.requestId;
    if (id === undefined) return;
    const { person, fields } = consultation;
    await world.timeline.sleep(random.pick([10, 100, 400]));
    if (random.chance(0.1)) {
      await client.send('decline consent', { id }, ({ run, asUser }) =>
        run(new DeclineConsent({ requestId: id }, asUser(person))),
      );
      return;
    }
    const { proof, pin } = this.organisation.proof();
    const choice = {
      fields: random.chance(0.7) ? fields : [random.pick(fields)],
      uses: random.pick([undefined, undefined, 1, 2]),
      until: random.chance(0.3) ? world.timeline.now + random.pick([5_000, HOUR_MS, 999 * HOUR_MS]) : undefined,
    };
    const grant = await client.send('consent', { id, pin, choice }, ({ run, asUser }) =>
      run(new ApproveConsent({ requestId: id, choice, proof }, asUser(person))),
    );
    if (!grant) return;
    this.grants.push({ id: grant.id, consultation });
    await Promise.all([this.read(consultation), random.chance(0.5) && this.read(consultation)]);
  }

  private read({ person, taskId, fields }: Consultation): Promise<ReadResult | undefined> {
    return this.client.send('read', { userKey: person.userKey, id: taskId }, ({ run, asAgent }) =>
      run(new ReadData({ fields, days: 1, reason: PRIVATE }, asAgent(DOCTOR, taskId, person))),
    );
  }
}
