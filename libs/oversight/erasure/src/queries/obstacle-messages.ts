import type { Language } from '#context/directory';
import type { ObstacleCode } from '#core/features';

/** These messages are shown to the user, so a legal hold's own reason is never among them. */
export const OBSTACLE_MESSAGES: Readonly<Record<ObstacleCode, Record<Language, string>>> = {
  legal_hold: {
    en: 'The law requires these records to be kept for now.',
    zh: '依法需要暂时保留这些记录。',
  },
  open_dispute: { en: 'A dispute about a payment is still open.', zh: '有一笔付款的争议尚未结束。' },
  unsettled_payment: { en: 'A payment has not finished yet.', zh: '有一笔付款尚未完成。' },
  unsettled_refund: { en: 'A refund has not finished yet.', zh: '有一笔退款尚未完成。' },
  restore_unchecked: {
    en: 'The service is being checked after a restore from a backup.',
    zh: '服务从备份恢复后正在核对。',
  },
};
