import type { Schemas } from '#client';
import { Receiver } from '../support/receiver.js';
import { Desk } from './desk.js';
import type { Office } from './office.js';

export function adminCases(office: Office) {
  const policy = () => office.api.call<Schemas['PaymentRules']>(office.api.keys.admin, 'GET /v1/policy/payments');

  it('takes a policy from a draft through backtest, shadow and rollout, and back', async () => {
    const desk = await office.deskOf('admin');
    await desk.go('Payment policy');
    await desk.act('Edit', { 'Automatic, each': '30' }, desk.row('CNY'));
    await desk.row('CNY · Automatic, each').getByText('CN¥30.00').waitFor();
    await desk.tab.check('policy-draft');
    await desk.press('Backtest');
    await desk.send();
    await desk.dialog.getByRole('row', { name: /Proposal One tap Automatic/ }).waitFor();
    await desk.tab.check('backtest');
    await desk.press('Done', desk.dialog);
    await desk.act('Put on trial');
    await desk.sees('It runs in shadow');
    await desk.act('Change the rollout', { 'Share of users': '25' });
    await desk.check('policy-candidate', 'It decides for 25% of users');
    expect((await policy()).currencies!.CNY!.autoMaxMinor).toBe(1_000);
    await desk.act('Promote');
    expect((await policy()).currencies!.CNY!.autoMaxMinor).toBe(3_000);
    await desk.press('History');
    await desk.main.getByRole('row').nth(1).getByText('In force').waitFor();
    await desk.act('Roll back to this');
    expect((await policy()).currencies!.CNY!.autoMaxMinor).toBe(1_000);

    await desk.press('Rules');
    await desk.act('Edit', { 'Payments a day': '50' }, desk.main.getByRole('region', { name: 'Velocity' }));
    await desk.press('Publish');
    await office.api.call(office.api.keys.admin, 'PUT /v1/policy/payments', { velocity: { perMinute: 9, perDay: 90 } });
    await desk.send();
    await desk.sees('Another version has come into force');
    expect((await policy()).velocity).toEqual({ perMinute: 9, perDay: 90 });
  });

  it('denies a field in the tree, and manages merchants, agents, keys and holds', async () => {
    const desk = await office.deskOf('admin');
    const { keys } = office.api;
    await desk.check('health', 'Ready for commands');
    await desk.go('Permissions');
    await desk.press('health');
    await desk.press('vital signs');
    await desk.act('Add a rule', { Agents: 'wellness' });
    await desk.check('permissions', 'nodes › health.vitals › rules');
    await desk.act('Publish', { Reason: 'Under review' });
    await desk.press('Why was this denied?');
    await desk.main.getByLabel('Agent ID').fill('wellness');
    await desk.main.getByLabel('Purpose').fill('fitness_coaching');
    await desk.filter('Field', 'health.vitals.steps');
    await desk.main.getByRole('listitem').filter({ hasText: 'agent wellness' }).getByText('Decides').waitFor();

    await desk.go('Merchants');
    await desk.press('Add a merchant');
    await desk.send({ ID: 'metro', Name: 'Flower stall', Category: 'retail' });
    await desk.sees('is taken');
    await desk.send({ ID: 'flowers' });
    await desk.dialog.waitFor({ state: 'detached' });
    expect(await office.list('admin', '/v1/merchants?search=FLOWER')).toMatchObject([
      { id: 'flowers', trusted: false },
    ]);
    await desk.go('Agents');
    await desk.act('Switch off', {}, desk.row('Travel planner'));
    expect(await office.list('admin', '/v1/agents?search=planner')).toMatchObject([{ enabled: false }]);

    await desk.go('API keys');
    await desk.press('Issue a key');
    await desk.dialog.getByLabel('Who or what').fill('Night shift');
    // A double click on a busy device: no timer runs between the two.
    await desk.dialog.locator('button[type=submit]').evaluate(async (button: { click: () => void }) => {
      button.click();
      for (let turn = 0; turn < 20; turn++) await Promise.resolve();
      button.click();
    });
    const key = await desk.dialog.getByText(/^csk_/).innerText();
    await desk.press('Done', desk.dialog);
    expect(
      (await office.list<Schemas['ApiKey']>('admin', '/v1/keys')).filter(({ name }) => name === 'Night shift'),
    ).toHaveLength(1);
    const colleague = await Desk.open(office.browser, `${office.api.url}/console/refunds#key=${key}`);
    await colleague.sees('Asked by');
    await desk.page.reload();
    const member = desk.main
      .getByRole('table', { name: 'Signed in to the console' })
      .getByRole('row', { name: 'Night shift' });
    await desk.act('End sessions', {}, member);
    await member.waitFor({ state: 'detached' });
    await colleague.page.reload();
    await colleague.page.getByLabel('API key').fill(key);
    await colleague.press('Sign in');
    await colleague.sees('Asked by');
    await desk.act('Revoke', {}, desk.row('Night shift'));
    await colleague.page.getByRole('link', { name: 'Payments' }).click();
    await colleague.sees('Sign in to the console');

    await desk.go('Legal holds');
    await desk.act('Place a hold', { 'User ID': 'u-1005', Reason: 'Court order' });
    await office.api.call(keys.app, 'POST /v1/users/u-1005/erasure');
    await desk.page.reload();
    await desk.check('holds', 'A legal hold');
  });

  it('adds a webhook, and tests it', async () => {
    const receiver = await Receiver.start();
    receiver.answerWith(204);
    try {
      const desk = await Desk.open(office.browser, `${office.fresh.url}/console#key=${office.fresh.keys.admin}`);
      await desk.go('Webhooks');
      await desk.press('Add a webhook');
      await desk.dialog.getByLabel('break_raised').check();
      await desk.send({ URL: `${receiver.url}/hook`, Name: 'Alerts' });
      await desk.check('webhook-secret', /^whsec_/);
      await desk.press('Done', desk.dialog);
      await desk.row('Alerts').getByRole('link').click();
      await desk.check('webhook', 'break_raised');
      await desk.press('Send a test');
      await desk.send();
      await desk.sees('Delivered · 204');
    } finally {
      receiver.close();
    }
  });
}
