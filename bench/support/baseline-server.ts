// The endpoint that a team would put in front of a baseline: node baseline-server.js NAME POSTGRES_URL
import { randomUUID } from 'node:crypto';
import { Body, Controller, Headers, Inject, Module, Post, ValidationPipe } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { Command, CommandBus, CommandHandler, CqrsModule } from '@nestjs/cqrs';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { IsInt, IsString } from 'class-validator';
import { BASELINES, type Order, type Pay } from './baseline-ledgers.js';

class PaymentBody {
  @IsString() userId!: string;
  @IsString() agentId!: string;
  @IsString() merchantId!: string;
  @IsInt() amountMinor!: number;
  @IsString() currency!: string;
  @IsString() utterance!: string;
  @IsString() reference!: string;
}

class PayOrder extends Command<object> {
  constructor(readonly order: Order) {
    super();
  }
}

@CommandHandler(PayOrder)
class PayOrderHandler {
  constructor(@Inject('pay') private readonly pay: Pay) {}

  async execute({ order }: PayOrder): Promise<object> {
    await this.pay(order);
    return { id: order.id, status: 'executed' };
  }
}

@Controller('v1/payments')
class PaymentsController {
  constructor(private readonly commands: CommandBus) {}

  @Post()
  create(@Body() body: PaymentBody, @Headers('idempotency-key') key: string): Promise<object> {
    return this.commands.execute(new PayOrder(Object.assign({ id: randomUUID(), key }, body)));
  }
}

const [name = '', url = ''] = process.argv.slice(2);

@Module({
  imports: [CqrsModule.forRoot()],
  controllers: [PaymentsController],
  providers: [PayOrderHandler, { provide: 'pay', useFactory: () => BASELINES[name]?.(url) }],
})
class BaselineModule {}

const app = await NestFactory.create(BaselineModule, new FastifyAdapter(), { logger: false });
app.useGlobalPipes(new ValidationPipe({ whitelist: true, forbidNonWhitelisted: true, transform: true }));
await app.listen(0, '127.0.0.1');
console.log(`Listening on ${await app.getUrl()}`);
