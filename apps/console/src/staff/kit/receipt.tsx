import type { ReactElement } from 'react';
import { download } from '../../shared/download.js';
import { messages } from '../../shared/language.js';
import { api } from './api.js';
import { Action } from './form.js';

const t = messages({
  en: {
    receipt: 'Receipt',
    download: 'Download',
    hint: "Signed proof of this payment's history, which anyone can check offline with the service's public key.",
  },
  zh: { receipt: '凭证', download: '下载', hint: '这笔付款完整记录的签名证明，任何人都可以用本服务的公钥离线验证。' },
});

export function Receipt({ paymentId: id }: { paymentId: string }): ReactElement {
  const save = async (): Promise<void> =>
    download(`${id}.receipt.json`, JSON.stringify(await api.getPaymentReceipt({ path: { id } })));
  return <Action label={t.receipt} verb={t.download} hint={t.hint} submit={save} />;
}
