import { pairs, type Cue } from './token.js';

const NEGATIVES =
  "don't dont do_not doesn't doesnt didn't didnt won't wont can't cant cannot shouldn't wouldn't mustn't isn't isnt wasn't aren't";

export const ENGLISH_HESITATIONS = 'oh ohh ah ahh uh uhh uhm um umm ummm er err erm eh hm hmm hmmm well';

/** The longest match wins, so `word` and `filler` also list phrases that only look like a cue, a number or a currency code. */
export const ENGLISH_CUES: Partial<Record<Cue, string>> = {
  word: `try top cup pen gel mad mop rub bob ron third_one cheaper_one no_tip hold_the half_and_half free_shipping free_delivery best_buy seven_eleven 7-eleven five_guys capital_one one-way one_way one-time one_time one-off half_marathon check-in bus_stop`,
  filler: `" ' \` all the that this these those it them him her me us my our your his their i we you please pls just only exactly thanks today
    tomorrow tonight ones that_one this_one right_now right_away asap on with by via using ok okay yes ${ENGLISH_HESITATIONS} i'll i'd let's
    no_problem no_worries no_rush no_need_to_ask ${pairs("don't dont do_not", 'forget', '_')} haven't_paid not_paid`,
  article: 'a an',
  break: ', . ; ! ( ) but then so because',
  is: "is are it's its that's thats be costs cost costing = : came_to owe owes",
  for: 'for',
  at: 'at',
  to: 'to into',
  of: 'of',
  and: 'and & also another',
  or: 'or',
  dash: '- ~',
  slash: '/',
  pay: `pay paying send sending transfer wire venmo zelle paypal give donate charge spend spending remit repay reimburse contribute settle
    put_down top_up top_off reload load chip_in pay_off pay_back send_over pay_now`,
  buy: "buy buying purchase order ordering get grab book booking take reserve renew need want subscribe pick_up ordered get_us grab_me get_me buy_me order_me book_me i'd_like would_like",
  act: 'do proceed go go_ahead approve authorize authorise confirm agree continue submit place checkout check_out accept bother yet',
  priceNoun: 'price amount rent deposit fare bill payment balance_due tuition subtotal',
  fee: 'shipping delivery postage handling tax taxes vat tip gratuity fee fees surcharge service_charge tips for_the_driver for_the_courier for_the_rider for_the_dasher',
  per: 'per every',
  each: 'each a_go apiece a_piece a_pop ea pp a_head unit_price',
  times: 'x * @ times',
  plus: 'plus +',
  add: 'add',
  minus: 'minus less subtract deduct',
  off: 'off',
  offer:
    'coupon voucher discount discounted promo save saves saving cheaper rebate cashback store_credit half_price half_off bogo',
  together: 'together both all_of_it it_all everything combined',
  percent: '% percent per_cent',
  total:
    'total totals totaling totalling in_total altogether all_in in_all grand_total comes_to come_to for_both for_all',
  net: `final final_price sale_price on_sale_for down_to this_time ${pairs('reduced dropped discounted went_up', 'to', '_')}
    ${pairs('after after_the', 'discount coupon tax', '_')}`,
  now: 'now',
  list: 'down_from reduced_from list_price listed regular_price original_price originally retail msrp',
  was: 'was were last_month last_year',
  past: 'last_time usually normally used_to previously elsewhere',
  paid: 'paid sent spent transferred charged gave',
  done: 'already',
  balance: "balance i_have i_only_have i've_got i_got left savings surplus profit credit_limit",
  included: 'including includes include included incl of_which',
  not: `not never ${NEGATIVES} instead_of rather_than no_need nothing no_way avoid except`,
  without: 'without',
  no: 'no nope nah',
  stop: `cancel cancelled canceled stop wait hold hold_on hold_off hang_on pause abort never_mind nevermind forget_it forget_about skip decline
    reject refuse not_now void dispute block unsubscribe too_much too_expensive changed_my_mind no_thanks let_me_think
    turn_off switch_off turn_it_off disable deactivate discontinue terminate opt_out ripoff rip-off rip_off overpriced not_worth
    ${pairs('end quit close drop', 'my the this', '_')}`,
  defer: 'later postpone delay until till only_after after_it after_they after_i',
  correct: `actually sorry oops whoops woops typo i_mean i_meant meant correction make_that make_it scratch_that no_wait wait_no my_bad my_mistake rather
    should_be ${pairs('change change_it change_that', 'to', '_')}`,
  instead: 'instead',
  atMost: '<= ≤ at_most at_the_most up_to max maximum budget cap capped limit within tops',
  below: '< under below less_than lower_than cheaper_than',
  atMostAfter: 'or_less or_under or_below or_lower or_cheaper and_under',
  over: '> >= ≥ over above more_than higher_than exceed exceeds exceeding at_least minimum min starting starts beyond upwards',
  about: `≈ ± about around roughly approximately approx nearly almost maybe perhaps probably somewhere between ballpark give_or_take close_to
    or_so ish estimated i_think i_guess few several couple`,
  nearly: 'like some from circa near',
  vagueAfter: 'or_more and_up and_change something odd s',
  questionMark: '?',
  polite: pairs('can could would will', 'you u', '_'),
  musing: `they_want ask myself unsure search find recommend set how what what's whats why which whether is_it is_that is_this is_the was_it
    does did do_i do_you should_i shall_i can_i could_i check_if tell_me show_me look_up compare worth_it wonder wondering if unless suppose
    supposing imagine assuming hypothetically would might in_case when once thinking considering planning remind says said claims wants
    asked asking scam example check_the check_my check_this check_that verify explain track log record note_down wishlist wish_list
    ${pairs('to to_my to_the', 'cart basket', '_')}`,
  income: `refund refunds refunded return returned receive received earn earned income salary won_me sold sell withdraw request collect
    owes_me owed_me owe_me ${pairs('pay pays paid send sends sent gave give lend venmo', 'me', '_')}`,
  doubt: `payments raise lower increase increased decrease went_up went_down overcharged extra_charge convert exchange duplicate
    split splitting half halves third share portion part_of rest remainder remaining twice thrice double triple installment installments
    instalment instalments divided excluding before_tax before_tip not_including difference`,
  foreign: `naira shekel shekels dinar dinars riyal riyals rial rials shilling shillings forint forints koruna hryvnia taka cedi cedis
    dong soles lei leva bitcoin bitcoins btc eth usdt usdc sats satoshis rp rm kr ksh mex
    argentine argentinian bahamian bajan barbadian belize belizean bermudian bermudan bolivian brazilian brunei caribbean cayman chilean
    colombian cuban dominican egyptian falkland fiji fijian gibraltar guyanese jamaican lebanese liberian macanese mexican namibian
    nicaraguan philippine samoan singaporean solomon sudanese surinamese syrian taiwanese tongan trinidad trinidadian uruguayan
    zimbabwe zimbabwean zim kiwi aussie japanese chinese`,
  labelBefore: `${pairs('order invoice account ref room ticket', 'no no.', '_')} # number num id ref reference invoice account acct ending ending_in ends_in ending_with card code pin zip room apt apartment
    unit suite flight route gate seat_number table size model version chapter season platform line phone iphone pixel galaxy windows ps
    playstation series`,
  labelAfter:
    "am pm a.m p.m o'clock st nd rd th gb tb mb ml oz inch inches cm mm mah minute minutes mins street avenue star stars",
  month:
    'january february march april may june july august september october november december jan feb mar apr jun jul aug sep sept oct nov dec',
};

export const ENGLISH_MEASURES: Readonly<Record<string, string>> = {
  person: 'person people persons head guest guests adult adults kid kids friend friends of_us',
  ticket: 'ticket tickets seat seats',
  month: 'month months mo',
  year: 'year years yr',
  week: 'week weeks',
  day: 'day days',
  night: 'night nights',
  hour: 'hour hours hr hrs',
  kilogram: 'kg kilo kilos kilogram kilograms',
  pound: 'lb lbs',
  litre: 'litre litres liter liters',
  gallon: 'gallon gallons',
  dozen: 'dozen',
  box: 'box boxes',
  pack: 'pack packs',
  case: 'case cases',
  bag: 'bag bags',
  pair: 'pair pairs',
  piece: 'piece pieces pc pcs',
};

/** Words that may follow any price without changing it, besides the cues. */
export const ENGLISH_FOLLOWERS = `from toward towards back in out through thru before after as worth cash flat even sharp upfront right here there
  again straight directly immediately works sounds looks seems will should can due deal fine good sure yeah yep yup thx ty lol
  which he she they delivered shipped`;

/** Words that multiply a figure, but that the grammar does not read. */
export const ENGLISH_SLANG_SCALES = `mm mio mill milli mils mills mrd md bil bill bills bio tril thou tsd hundo hundos hunnid hundy hundreds thousands
  large g gs ks kk stack stacks rack racks band bands big dozen score`;

/** Things that are commonly bought. Beside a figure, one is a reason to take it for a price. */
export const ENGLISH_GOODS = `pizza burger burrito sandwich salad bowl sushi meal combo lunch dinner breakfast coffee latte tea drink groceries
  ride cab taxi uber lyft parking gas plan subscription membership pass upgrade option item gift book shirt haircut donation copay`;

export const ENGLISH_RECURRING: Readonly<Record<string, string>> = {
  month: 'monthly',
  year: 'yearly annual annually',
  week: 'weekly',
  day: 'daily',
  night: 'nightly',
  hour: 'hourly',
};
