import { CommandBus } from '@nestjs/cqrs';
import { EndPause, PauseService, RecordRestore } from '#context/directory';
import { systemOrigin } from '#core/ledger';
import { Settings } from '#core/settings';
import { withServices } from '#server';
import { Payer, stockDirectory } from '../support/payer.js';
import { eventually, Service } from '../support/service.js';
import { openTask } from '../support/tasks.js';

let service: Service;
beforeAll(async () => {
  service = await Service.create();
  await stockDirectory(service);
});
afterAll(() => service.destroy());

function operate(work: (commands: CommandBus) => Promise<void>) {
  const settings = new Settings({ DATA_DIR: service.data, LOG_LEVEL: 'error' });
  return withServices(settings, (services) => work(services.get(CommandBus)));
}

it('stops tasks during a pause, lets them be ended, and ends those from before a restore', async () => {
  const payer = await Payer.create(service);
  const [task, other] = [await openTask(payer), await openTask(payer)];
  const { orchestrator } = service.keys;
  const order = { merchantId: 'video', amountMinor: 100, currency: 'CNY' };
  const codes = async () => {
    const replies = await Promise.all([
      service.request(task.token, 'POST /v1/payments', order),
      service.request(task.token, `POST /v1/tasks/${task.id}/subtasks`),
      service.request(orchestrator, `POST /v1/tasks/${task.id}/token`),
    ]);
    return [...new Set(replies.map(({ body }) => body.code))];
  };
  const origin = systemOrigin('test');

  await operate((commands) => commands.execute(new PauseService({}, origin)));
  await eventually(async () => expect(await codes()).toEqual(['service_paused']));
  await expect(openTask(payer)).rejects.toThrow('service_paused');
  expect(await service.call(orchestrator, `POST /v1/tasks/${other.id}/end`)).toMatchObject({ status: 'ended' });

  const restoredAt = Date.now();
  await operate(async (commands) => {
    await commands.execute(new RecordRestore({ backupAt: restoredAt, restoredAt }, origin));
    await commands.execute(new EndPause({ accepted: { restoredAt, differences: 0, uncompared: [] } }, origin));
  });
  await eventually(async () => expect(await codes()).toEqual(['task_ended']));
  expect(await openTask(payer)).toMatchObject({ status: 'live' });
});
