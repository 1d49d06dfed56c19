import type { Language } from '#context/directory';
import { formatMoney, isCurrency, type Money, toMinor } from '#core/money';
import type { Reason, ReasonCode } from '../domain/reasons.js';

/** English, then Chinese. They hold no text from an agent or a merchant, so an agent can relay them as they are. */
const MESSAGES: Record<ReasonCode, readonly [string, string]> = {
  payments_disabled: ['Payments by agents are not switched on for you.', '您尚未开通智能体代付。'],
  currency_disabled: ['Payments in {currency} are not switched on for you.', '您尚未开通 {currency} 支付。'],
  currency_unsupported: ['This service does not take payments in {currency}.', '本服务不支持 {currency} 支付。'],
  user_frozen: ['You have frozen all payments.', '您已冻结全部支付。'],
  no_payment_method: ['You have no payment method that can be used.', '您没有可用的支付方式。'],
  currency_not_chargeable: ['Your payment method cannot be charged in {currency}.', '您的支付方式不支持 {currency}。'],
  amount_below_provider_minimum: [
    '{amount} is less than your payment provider can charge.',
    '{amount} 低于支付机构的最低扣款金额。',
  ],
  amount_above_provider_maximum: [
    '{amount} is more than your payment provider can charge.',
    '{amount} 高于支付机构的最高扣款金额。',
  ],
  amount_not_chargeable: [
    'Your payment provider cannot charge exactly {amount}, and amounts are never rounded.',
    '支付机构无法精确扣款 {amount}，且金额不会被取整。',
  ],
  agent_unknown: ['This agent is not registered.', '该智能体未登记。'],
  agent_disabled: ['This agent has been switched off.', '该智能体已被停用。'],
  merchant_unknown: ['This merchant is not known to the platform.', '平台没有该商户的记录。'],
  merchant_blocked: ['The platform has blocked this merchant.', '该商户已被平台屏蔽。'],
  merchant_blocked_by_user: ['You have blocked this merchant.', '您已屏蔽该商户。'],
  merchant_not_listed: [
    "This merchant is on neither the platform's list nor yours.",
    '该商户不在平台名单或您的名单中。',
  ],
  category_blocked: ['Agents may not pay merchants of this kind.', '智能体不能向此类商户付款。'],
  single_limit_exceeded: ['{amount} is over the limit of {minor} a payment.', '{amount} 超过单笔限额 {minor}。'],
  daily_limit_exceeded: [
    "{amount} is more than the {minor} left of today's limit.",
    '{amount} 超过今日剩余额度 {minor}。',
  ],
  monthly_limit_exceeded: [
    "{amount} is more than the {minor} left of this month's limit.",
    '{amount} 超过本月剩余额度 {minor}。',
  ],
  minute_velocity_exceeded: [
    'The limit of {count} payments a minute has been reached.',
    '已达到每分钟 {count} 笔的上限。',
  ],
  day_velocity_exceeded: ['The limit of {count} payments a day has been reached.', '已达到每天 {count} 笔的上限。'],
  too_many_waiting: [
    '{count} payments are already waiting for you. Answer those first.',
    '已有 {count} 笔付款等待您确认，请先处理。',
  ],
  too_many_unsettled: ['{count} earlier payments have not been settled yet.', '此前的 {count} 笔付款尚未有结果。'],
  quote_unknown: ['There is no such quote for you.', '找不到该报价。'],
  quote_expired: ["The merchant's quote has expired.", '商户的报价已过期。'],
  quote_used: ["The merchant's quote has already been used.", '该报价已被使用。'],
  quote_mismatch: [
    'The merchant, currency or amount ({amount}) differs from the quote.',
    '商户、币种或金额（{amount}）与报价不符。',
  ],
  mandate_not_granted: ['You have not granted this standing permission.', '您尚未同意该代扣授权。'],
  mandate_revoked: ['This standing permission has been revoked.', '该代扣授权已被撤销。'],
  mandate_void: [
    'The service was restored from a backup, so this standing permission has to be given again.',
    '服务已从备份恢复，该代扣授权需要重新授予。',
  ],
  mandate_expired: ['This standing permission has expired.', '该代扣授权已到期。'],
  mandate_mismatch: [
    'The standing permission does not cover this agent, merchant or currency.',
    '该代扣授权不适用于此智能体、商户或币种。',
  ],
  mandate_cap_exceeded: [
    "{amount} is over the standing permission's {minor} a payment.",
    '{amount} 超过代扣授权的单笔上限 {minor}。',
  ],
  mandate_budget_exceeded: [
    "{amount} is more than the {minor} left of the standing permission's budget.",
    '{amount} 超过代扣授权本期剩余额度 {minor}。',
  ],
  mandate_count_exceeded: [
    'All {count} payments of the standing permission have been made.',
    '代扣授权的 {count} 次付款已用完。',
  ],
  large_amount: [
    'Payments from {minor} need your passkey, PIN or code.',
    '{minor} 及以上的付款需要通行密钥、支付密码或验证码。',
  ],
  sensitive_category: [
    'Payments to merchants of this kind need your passkey, PIN or code.',
    '向此类商户付款需要通行密钥、支付密码或验证码。',
  ],
  irreversible: [
    'This purchase cannot be undone, so it needs your passkey, PIN or code.',
    '此项消费不可撤销，需要通行密钥、支付密码或验证码。',
  ],
  first_payment_to_own_merchant: [
    'A first payment to a merchant that you add needs your passkey, PIN or code.',
    '首次向您自行添加的商户付款需要通行密钥、支付密码或验证码。',
  ],
  not_ordered: [
    'The agent wants to pay {amount}, but you have not clearly told it to pay now.',
    '智能体要支付 {amount}，但您没有明确让它现在付款。',
  ],
  more_than_ordered: ['The order lists more of one thing than you asked for.', '订单中某件商品的数量多于您要的数量。'],
  order_vetoed: [
    'The agent wants to pay {amount}, but a second check could not confirm that you ordered it.',
    '智能体要支付 {amount}，但复核未能确认您下过这个指令。',
  ],
  payee_mismatch: [
    'You named another merchant than the one that the agent wants to pay.',
    '您说的商户不是智能体要付款的这一家。',
  ],
  payee_unclear: [
    'Your words do not clearly name this merchant as the one to pay.',
    '从您的话里无法确定收款方就是该商户。',
  ],
  amount_not_as_shown: [
    'You were shown {said}, but the agent wants to pay {amount}.',
    '您看到的价格是 {said}，但智能体要支付 {amount}。',
  ],
  mandate_spent: [
    '{amount} is more than your standing permission for this merchant still allows.',
    '{amount} 超出了您对该商户的代扣授权目前允许的范围。',
  ],
  amount_not_stated: [
    'The agent wants to pay {amount}, but your words state no clear total.',
    '智能体要支付 {amount}，但您的话里没有明确的总金额。',
  ],
  amount_mismatch: [
    'You said {said}, but the agent wants to pay {amount}.',
    '您说的是 {said}，但智能体要支付 {amount}。',
  ],
  amount_above_ceiling: [
    'You set a ceiling of {said}, but the agent wants to pay {amount}.',
    '您设定的上限是 {said}，但智能体要支付 {amount}。',
  ],
  words_object: ['Your words seem to say not to pay.', '您的话似乎是说不要付款。'],
  words_already_used: [
    'The agent wants to pay {amount}, but what you said has already been used for another payment.',
    '智能体要支付 {amount}，但您说的这句话已用于另一笔付款。',
  ],
  words_outdated: [
    'The agent wants to pay {amount}, but you have said more since you ordered, which may have changed the order.',
    '智能体要支付 {amount}，但您下单之后又说了别的话，订单可能有变。',
  ],
  words_unclear: [
    'The agent wants to pay {amount}, but your words mention other amounts.',
    '智能体要支付 {amount}，但您的话里提到了其他金额。',
  ],
  possible_duplicate: [
    'A payment of {amount} to this merchant has been made or is waiting. This may be a repeat.',
    '已有一笔向该商户的 {amount} 付款，这笔可能重复。',
  ],
  declined_before: [
    'You declined this order, or a payment just like it, before.',
    '您之前拒绝过这个订单或一笔相同的付款。',
  ],
  first_payment_to_merchant: ['This is your first payment to this merchant.', '这是您首次向该商户付款。'],
  first_payment_after_restore: [
    'The service was restored from a backup. Check that your freeze, limits and blocked merchants are as you left them.',
    '服务已从备份恢复，请核对您的冻结状态、限额和已屏蔽商户。',
  ],
  recovered_after_restore: [
    "Our record of this payment was lost, and has been recovered from the provider's.",
    '这笔付款的记录曾丢失，现已根据支付机构的记录找回。',
  ],
  above_auto_limit: ['Payments over {minor} need your confirmation.', '超过 {minor} 的付款需要您确认。'],
  auto_daily_limit_reached: ['Only {minor} more can be paid today without asking you.', '今日免确认额度仅剩 {minor}。'],
  within_auto_limits: [
    'The amount is verified, and within what may be paid without asking you.',
    '金额已核对，且在免确认额度内。',
  ],
  within_mandate: ['The payment is within a standing permission that you granted.', '该付款在您同意的代扣授权范围内。'],
  provider_declined: [
    'The payment provider declined the payment. Nothing was charged.',
    '支付机构拒绝了这笔付款，未扣款。',
  ],
  not_charged_in_time: [
    'The payment could not be completed in time. Nothing was charged.',
    '付款未能及时完成，未扣款。',
  ],
  stopped_before_charging: ['The payment was stopped before it was charged.', '付款已在扣款前中止。'],
  authorization_not_redeemed: [
    'The checkout did not collect the payment in time. Nothing was charged.',
    '收银台未及时发起扣款，未扣款。',
  ],
};

/** Written like the amount that it is compared with, unless it is no whole number of a known currency's minor units. */
function formatSaid({ value, currency }: NonNullable<Reason<ReasonCode>['said']>): string {
  if (currency === null) return value;
  const amountMinor = isCurrency(currency) ? toMinor(value, currency) : undefined;
  return amountMinor === undefined ? `${currency} ${value}` : formatMoney({ amountMinor, currency });
}

export function messageOf({ code, minor, count, said }: Reason<ReasonCode>, money: Money, language: Language): string {
  const figures: Record<string, () => string> = {
    amount: () => formatMoney(money),
    currency: () => money.currency,
    minor: () => formatMoney({ amountMinor: minor ?? 0, currency: money.currency }),
    count: () => String(count),
    said: () => (said ? formatSaid(said) : ''),
  };
  return MESSAGES[code][language === 'en' ? 0 : 1].replace(
    /\{(\w+)\}/g,
    (whole, name: string) => figures[name]?.() ?? whole,
  );
}
