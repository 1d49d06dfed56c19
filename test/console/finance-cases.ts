import { readFile } from 'node:fs/promises';
import type { Schemas } from '#client';
import type { Office } from './office.js';

export function financeCases(office: Office) {
  it('finds a payment, and refunds it once although the first answer is lost', async () => {
    const desk = await office.deskOf('finance');
    await desk.page.locator('.recharts-bar-rectangle path').first().waitFor();
    await desk.check('overview', 'Lakeside Hotel');
    expect(desk.page.url()).not.toContain('key=');

    await desk.go('Payments');
    await desk.check('payments', 'Page 1');
    await desk.press('Next');
    await desk.main.locator('[aria-busy=false]').getByText('Page 2').waitFor();
    const paid = await office.list<Schemas['Payment']>('finance', '/v1/payments?limit=1000');
    expect(await desk.main.locator('tbody a').first().getAttribute('href')).toBe(`/console/payments/${paid[25]!.id}`);
    await desk.main.locator('tbody a').first().click();
    await desk.sees('Timeline');
    await desk.page.goBack();
    await desk.sees('Page 2');

    const { id, reference, userId } = paid.find(({ amountMinor }) => amountMinor === 77_600)!;
    await desk.filter('Order number', reference!);
    await desk.row(reference!).getByText('Lakeside Hotel').click();
    await desk.press('Refund');
    await desk.send({ Amount: '12,50', Reason: 'Late check-in' });
    await desk.check('refund-dialog', 'is not an amount of CNY');
    await desk.page.route('**/refunds', async (route) => {
      await route.fetch({ headers: await route.request().allHeaders() });
      await route.abort();
    });
    await desk.send({ Amount: '１２。５０' });
    await desk.sees('The service cannot be reached');
    await desk.page.unroute('**/refunds');
    await desk.send();
    await desk.dialog.waitFor({ state: 'detached' });
    await desk.row('CN¥12.50').getByText('Finance · Accounts desk').waitFor();
    await desk.check('payment', 'Partly refunded');
    const charges = await office.list<Schemas['SandboxCharge']>('finance', `/v1/sandbox/charges?userId=${userId!}`);
    expect(charges.find(({ paymentId }) => paymentId === id)!.refundedMinor).toBe(1_250);
    expect(JSON.stringify(await office.list('finance', `/v1/payments/${id}/timeline`))).not.toContain('sealed');

    await desk.go('Refunds');
    await desk.press('Reason', desk.row('Needs approval'));
    await desk.send();
    await desk.sees('行程取消了');
    await desk.press('Done', desk.dialog);
    await desk.tab.check('refunds');
    await desk.press('Approve');
    await desk.dialog.getByText('Refunded so far').waitFor();
    await desk.send();
    await desk.dialog.waitFor({ state: 'detached' });
    expect(await office.list('finance', '/v1/refunds?status=needs_approval')).toEqual([]);
  });

  it('uploads a statement, resolves breaks, closes a day and exports the journal', async () => {
    const desk = await office.deskOf('finance');
    await desk.go('Statements');
    await desk.press('Upload a statement');
    const upload = async (text: string) => {
      const file = { name: 'report.csv', mimeType: 'text/csv', buffer: Buffer.from(text) };
      await desk.dialog.locator('[type=file]').setInputFiles(file);
      await desk.send({ Provider: 'external' });
    };
    const header = '\ufeffbalance_transaction_id,created_utc,currency,gross,fee,reporting_category\r\n';
    const row = `txn_1,${new Date().toISOString()},cny,88.00,0.53,charge\r\n`;
    await upload(header + row.replace('88.00', 'eighty'));
    await desk.dialog.getByRole('alert').waitFor();
    await desk.check('upload-dialog', /line 2/i);
    await upload(header + row);
    await desk.sees('CN¥87.47');
    await desk.check('statement', 'Settled by this run');

    await desk.go('Breaks');
    await desk.check('breaks', 'Missing from the statement');
    await desk.row('-CN¥10.00').getByRole('link').click();
    await desk.main.getByRole('group', { name: 'Statement' }).getByText('Differs').waitFor();
    await desk.act('Resolve', { Note: 'The provider kept it', 'Book the difference': 'Write-offs' });
    await desk.check('break', '-CN¥10.00 · Write-offs');
    await desk.go('Breaks');
    await desk.row('-CN¥10.00').waitFor({ state: 'detached' });
    await desk.row('Duplicate').getByRole('checkbox').check();
    await desk.row('Amount differs').getByRole('checkbox').check();
    await desk.press('Resolve 2 selected');
    await desk.send({ Note: 'Reported to the provider' });
    await desk.sees('2 resolved, 0 refused');
    await desk.press('Done', desk.dialog);
    expect(await office.list('finance', '/v1/breaks?status=open')).toMatchObject([{ kind: 'missing_in_statement' }]);

    const calendar = () => office.api.call<{ openFrom: string }>(office.api.keys.finance, 'GET /v1/journal/calendar');
    const { openFrom } = await calendar();
    await desk.go('Day close');
    await desk.sees('First open day');
    await desk.act('Close a day');
    await desk.check('period', 'Movements');
    expect(Date.parse((await calendar()).openFrom) - Date.parse(openFrom)).toBe(86_400_000);

    await desk.go('Books');
    await desk.main.getByText('Sandbox', { exact: true }).click();
    await desk.sees('SANDBOX-');
    const [file] = await Promise.all([desk.page.waitForEvent('download'), desk.page.getByText('CSV').click()]);
    expect(await readFile(await file.path(), 'utf8')).toMatch(/write-?offs.*10\.00/);
    await desk.press('By merchant');
    await desk.act('Record a payout', { reference: 'TT-1' }, desk.row('coffee'));
    const [coffee] = await office.list<Schemas['JournalTotals']>(
      'finance',
      '/v1/journal/totals?by=merchant&id=coffee&book=sandbox',
    );
    expect(coffee!.currencies).toMatchObject([{ owedMinor: 0 }]);
    await desk.tab.check('books-merchants');
  });
}
