import { buffer } from 'node:stream/consumers';
import iconv from 'iconv-lite';
import { ZipFile } from 'yazl';

/** One row of a bill. Amounts are in fen, and negative for a refund. */
export interface BillRow {
  tradeNo: string;
  outTradeNo: string;
  subject: string;
  at: number;
  amount: number;
  requestNo?: string;
}

const HEADER =
  '支付宝交易号,商户订单号,业务类型,商品名称,创建时间,完成时间,门店编号,门店名称,操作员,终端号,对方账户,订单金额（元）,' +
  '商家实收（元）,支付宝红包（元）,集分宝（元）,支付宝优惠（元）,商家优惠（元）,券核销金额（元）,券名称,' +
  '商家红包消费金额（元）,卡消费金额（元）,退款批次号/请求号,服务费（元）,分润（元）,备注';

export const yuan = (fen: number) => (fen / 100).toFixed(2);
export const beijingTime = (at: number) => new Date(at + 8 * 3600_000).toISOString().slice(0, 19).replace('T', ' ');
const spelled = (at: number) => beijingTime(at).replace(/^(\d+)-(\d+)-(\d+)/, '$1年$2月$3日');

function line({ tradeNo, outTradeNo, subject, at, amount, requestNo = '' }: BillRow) {
  const order = `${tradeNo}\t,${outTradeNo}\t,${amount < 0 ? '退款' : '交易'}\t,${subject}`;
  const sums = `${yuan(amount)},${yuan(amount)},0.00,0.00,0.00,0.00,0.00,,0.00\t,0.00`;
  const fee = yuan(-Math.sign(amount) * Math.round(Math.abs(amount) * 0.006));
  return `${order},${beijingTime(at)},${beijingTime(at)},\t,\t,\t,\t,\t,${sums},${requestNo}\t,${fee},0.00,`;
}

/** The day's trade bill: a ZIP holding the detail file, in GBK. */
export function zipBill(day: string, rows: BillRow[]) {
  const start = Date.parse(`${day}T00:00:00+08:00`);
  const sales = rows.filter(({ amount }) => amount > 0);
  const refunds = rows.filter(({ amount }) => amount < 0);
  const total = (some: BillRow[]) => yuan(some.reduce((sum, { amount }) => sum + amount, 0));
  const lines = [
    '#支付宝业务明细查询',
    '#账号：[20880000000000000156]',
    `#起始日期：[${spelled(start)}]   终止日期：[${spelled(start + 86_400_000)}]`,
    '#-----------------------------------------业务明细列表----------------------------------------',
    HEADER,
    ...rows.map(line),
    '#-----------------------------------------业务明细列表结束------------------------------------',
    `#交易合计：${sales.length}笔，商家实收共${total(sales)}元，商家优惠共0.00元`,
    `#退款合计：${refunds.length}笔，商家实收退款共${total(refunds)}元，商家优惠退款共0.00元`,
    `#导出时间：[${spelled(start + 30 * 3600_000)}]`,
    '',
  ];
  const zip = new ZipFile();
  const name = `20880000000000000156_${day.replaceAll('-', '')}_业务明细.csv`;
  zip.addBuffer(iconv.encode(lines.join('\r\n'), 'gbk'), name, { mtime: new Date(start) });
  zip.end();
  return buffer(zip.outputStream);
}
