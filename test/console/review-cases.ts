import type { Office } from './office.js';

export function reviewCases(office: Office) {
  it("lets a reviewer answer the queues, and only then an auditor read a user's words", async () => {
    const [auditor, reviewer] = await Promise.all([office.deskOf('auditor'), office.deskOf('reviewer')]);
    await auditor.go('Sealed content');
    await auditor.row('Monthly sample').getByRole('link').click();
    await auditor.sees('waits for a colleague');
    await auditor.sees('hotels/old-town');
    expect(await auditor.main.textContent()).not.toContain('湖边');

    await reviewer.press('Approve');
    await reviewer.check('request', 'To find the notice period');
    await reviewer.send({ 'Number of reads': '2' });
    await reviewer.sees('No requests here');
    expect(await office.list('reviewer', '/v1/grants')).toMatchObject([{ fields: ['documents.contract'], uses: 2 }]);
    await reviewer.go('Grants');
    await reviewer.act('Revoke');
    expect(await office.list('reviewer', '/v1/grants?status=active')).toEqual([]);
    await reviewer.go('Labels');
    await reviewer.act('Review', { Label: 'Contract' }, reviewer.row('lakeside-hotel.pdf'));
    expect(
      await office.api.call(office.api.keys.reviewer, 'GET /v1/labels?id=contracts/lakeside-hotel.pdf'),
    ).toMatchObject({
      label: 'contract',
      decidedBy: 'person',
    });
    await reviewer.go('Sealed content');
    await reviewer.act('Approve');

    await auditor.act('Reveal sealed content');
    await auditor.check('trace', '订下周末杭州湖边的酒店，776元');
    await reviewer.act('Revoke');
    await auditor.sees('Ask to read sealed content');
    expect(await auditor.main.textContent()).not.toContain('湖边');

    await auditor.page.getByText('Explain this payment').click();
    await auditor.check('explain', 'every step comes out as it was recorded');
    await auditor.main
      .getByRole('link', { name: /^#\d+$/ })
      .first()
      .click();
    await auditor.main.getByText(/^pay_/).first().waitFor();
    await auditor.check('stream', /State after event/);
    await auditor.main.getByRole('button', { name: /Paid/ }).first().click();
    await auditor.main.getByText(/^pay_/).first().waitFor({ state: 'hidden' });

    await auditor.go('Data access');
    await auditor.row('health.medication.current').waitFor();
    await auditor.page.getByText('Why was this denied?').first().click();
    await auditor.check('why', 'Denied · The purpose does not reach this field');
    await auditor.go('Verification');
    await auditor.act('Check now');
    await auditor.check('verification', 'The log is intact');
  });
}
