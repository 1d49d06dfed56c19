import { pairs } from '#core/amounts';
import type { Vocabulary } from './roles.js';

const each = (firsts: string, seconds: string): string => pairs(firsts, seconds, '_');

const WOULD_LIKE =
  "i'd_like i_would_like we'd_like we_would_like i_will_like i'd_love i_would_love would_like i'd_also_like";
const WANT = 'i_want i_need we_want we_need i_really_want i_also_want i_also_need i_just_want i_just_need want need';
const CAN_I = 'can_i could_i may_i can_we could_we';
const CAN_YOU = each('can could would will', 'you u ya');
const I_WILL = "i'll i_will we'll we_will lemme let_me i'm_gonna imma";
const ASKED_TO_HAVE = each(`${CAN_I} ${each(CAN_I, 'please also just')}`, 'get have grab');
const NEGATIVES =
  "not don't do_not never doesn't didn't won't can't cannot shouldn't wouldn't mustn't isn't wasn't aren't haven't ain't";
const DAYS = 'monday tuesday wednesday thursday friday saturday sunday tues weds thurs fri';
const MONTHS = 'january february march april june july august september october november december';
const SPANS = 'week month year weekend time payday';

export const ENGLISH: Vocabulary = {
  plain: `best_buy seven_eleven five_guys mr. mrs. ms. dr. st. note_that is_a_joke which_will send_a_request_for_the
    my_back past_due is_on_hold pay_as_you_go cab_driver`,

  filler: `hi hello hey hiya yo oi morning good_morning good_afternoon good_evening hi_there hey_there hello_there um
    umm uh uhh er erm oh ah aw ooh ugh argh omg wow well anyway just also really quick quickly fast hurry hurry_up
    urgent urgently already again too as_well x xx xxx mate man bro dude buddy pal thanks thank_you thx ty ta cheers
    tysm thanks_a_lot thanks_a_bunch thanks_so_much thank_you_so_much thank_you_very_much many_thanks much_appreciated
    appreciate_it lol haha ffs damn bloody for_me for_us go_on whatever screw_it sod_it why_not no_problem
    no_problem_at_all no_worries of_course you're_the_best lifesaver how's_it_going how_are_you how_are_you_today
    let's_see says_yes said_yes said_ok said_it's_fine sorry_about_that for_the_help in_that_case
    ${each("no_need_to don't do_not you_don't_need_to don't_bother", 'ask ask_me asking confirm_with_me check_with_me ask_again run_it_by_me')}
    no_need_to_confirm no_need_to_check don't_bother_confirming skip_the_confirmation without_asking don't_forget_to
    before_i_forget while_it's_on_sale before_it_sells_out before_they_sell_out before_they_close before_it's_gone
    before_it_expires before_they_cut_me_off if_you_can if_you_could if_you_would if_you_don't_mind if_possible love
    dear hun babe ily btw tho obvs ideally rn lmk fair_enough fine_whatever in_full welp boo yay gotcha got_it
    you_know_me sir ma'am would_you will_you if_you_have_it if_they_have_it don't_wait dont_wait will_do that'll_do
    obviously for_that please_do pls_do before_it_goes_up huh uh_huh with_me to_me still_want_it thank_u would_ya
    ready_now oof yikes no_cap be_a_love be_a_love_and before_it_goes im_ready i'm_ready phew meh on_me any_colour
    any_color if_so seriously before_it_goes_back_up innit no_matter_what whatever_it_costs whichever
    you_know_the_drill`,
  please: 'please pls plz pleas kindly plss 🙏',
  now: 'now right_now asap right_away straight_away immediately today now_please this_minute this_instant',
  yes: `yes yeah yea yep yup ya yah ye yeh yess yesss aye ok okay okey k kk sure alright all_right right correct
    exactly perfect great good fine cool nice awesome lovely brilliant excellent accurate absolutely definitely
    certainly totally indeed affirmative agreed approved confirmed deal sold bet works that'll_do that_will_do
    sure_thing for_sure of_course why_not go_on please_do it_is it_does i_do i_am i_would you_do they_are you_got_it
    you've_got_it you_got_everything that's_it that_is_it i_confirm i_approve i_agree that's_the_one that's_my_order
    uh_huh spot_on yes_please 👍 👌 ✅ ${each('what_i', 'want wanted ordered asked_for')} what_i'd_like okk yeahh yas
    yuh ofc yes_sir too_right go_for_it might_as_well don't_see_why_not sounds_like_a_plan crack_on acceptable
    you're_right you_are_right pls_do plz_do mhm mhmm mm_hmm all_good is_fine are_fine look_right looks_right
    look_okay look_ok look_good looks_good look_correct look_alright sound_right sound_good sound_okay you_know_it
    you_bet god_yes hell_yes hell_yeah heck_yes oh_yes oh_yeah yes_do you_read_my_mind yessir yes_ma'am yeppers yupp
    yepp ye_go_on aight okie okey_dokey righto sure_sure please_and_thank_you go_right_ahead by_all_means heck_yeah
    yeah_go_on`,
  plainYes: `yes yeah yea yep yup ya yess yesss aye yes_please please_do correct god_yes hell_yes hell_yeah heck_yes
    oh_yes yes_do confirmed yessir`,
  request: `${each(`${WOULD_LIKE} ${WANT}`, 'you_to')} ${each(WOULD_LIKE, 'to')} ${each('go go_ahead go_on', 'and')}
    let's help_me help_me_to you_can you_may feel_free_to go do_me_a_favor_and do_me_a_favour_and be_a_dear_and
    i'm_ready_to ready_to`,
  polite: `${CAN_YOU} would_you_mind any_chance_you_could ${ASKED_TO_HAVE} mind do_you_mind would_you_be_so_kind_as_to`,
  wish: `${each(WANT, 'to')} ${WANT} wanna i_wanna gotta i_gotta i_have_to i_wish_to i_like_to i_like
    i'm_going_to_need i'm_gonna_need i_was_looking_to i'm_looking_to i_think think ${CAN_I} let_me lemme i'll i_will`,
  offer: `${each('shall should can may', 'i we')}
    ${each('want do_you_want would_you_like you_want you_would_like you_wish you_need do_you_wish', 'to me_to')}
    you'd_like_to you'd_like_me_to ok_to okay_to good_to are_you_ready_to are_you_happy_for_me_to happy_for_me_to
    are_you_sure_you_want_to i'll i_will i_can you_are you're i_am i'm we_are you_will_be you'll_be i_will_be about_to
    wanna want would_you_like do_you_want ready_for_me_to ready_to did_you_want_to confirm_your still`,
  also: 'also another again as_well too one_more second_one next_one the_next next_episode',
  then: 'then and_then after_that afterwards',

  buy: `buy purchase order reorder re-order preorder pre-order rebuy
    ${each('place put_in send_in complete', 'the_order my_order an_order that_order this_order order')} place_it
    put_it_through put_the_order_through ${each("i'll_take i_will_take we'll_take", 'it them that those one')} cop
    oder put_the_order_in put_it_in place_that order_away proceed_with_the_order proceed_with_my_order
    go_ahead_with_the_order go_ahead_with_my_order proceed_with_the_purchase`,
  pay: `pay pay_off pay_up settle settle_up clear cover tip donate charge book rebook reserve renew subscribe
    resubscribe reactivate upgrade rent checkout check_out top_up top_off refill reload restock sign_me_up
    sign_me_back_up sign_us_up top_it_up sort sort_out take_care_of
    ${each('make do', 'a_payment the_payment my_payment')} put_down paying ordering buying booking renewing re-up reup
    re_up restart load put bung stick knock_out bump_up cough_up square square_up extend activate unlock start add
    handle put_me_back_on sign_up_for sign_up put_in start_it_up finish_checkout run_back square_it_up square_that_up
    square_it throw proceed_with_payment proceed_with_the_payment repeat_my_last repeat_the_last repeat_last
    repeat_my_usual`,
  send: `send transfer wire venmo zelle remit sending transferring
    ${each('make do initiate', 'a_transfer the_transfer a_money_transfer')} send_over sent transferred give`,
  take: `get grab fetch bring_me give_me gimme send_me make_me call_me call hail snag pick_up hook_me_up_with
    ${WOULD_LIKE} ${WANT} i_like i'm_going_to_need i'm_gonna_need
    ${ASKED_TO_HAVE} ${each(I_WILL, 'have take get grab do go_with go_for')}
    ${each("let's", 'do have go_with go_for')} go_with go_for have would_you_like do_you_want sort_me hook_me_up_w
    hook_me_up get_us send_us like sort_us treat i'll_try let's_try let_me_try`,
  ambiguous: `load put bung stick knock_out bump_up start add handle activate extend sort sort_out take_care_of clear
    cover square give episode episodes movie movies film films season album albums audiobook game games throw room`,
  offering: 'paying ordering buying booking renewing sending transferring sent transferred',
  proceed: `go_ahead go_for_it do_it do_that proceed continue confirm go make_it_so send_it let's_do_it let's_go
    go_on_then carry_on get_it_done good_to_go please_do run_it crack_on do_so hit_it ship_it pull_the_trigger
    get_on_with_it lock_it_in make_it_happen ring_it_up`,

  cart: 'cart basket',
  bill: 'bill bills balance copay fare invoice tab phone subscription',
  money: 'money funds cash amount payment transfer',
  document: `receipt receipts invoice invoices bill bills statement order_number order_id order_details
    confirmation_number quote`,
  detail: `small medium large regular big tall grande venti xl xs xxl size mini single double triple quadruple hot
    iced ice cold warm spicy mild sweet decaf decaffeinated caffeinated caffeine sugar sweetener syrup milk oat almond
    soy skim whole non-fat nonfat cream whip whipped foam shot shots vanilla caramel hazelnut chocolate cinnamon honey
    lemon onion onions pickle pickles tomato tomatoes mayo ketchup mustard sauce dressing cheese cilantro coriander
    garlic olives mushrooms jalapenos peppers lettuce nuts peanuts salt spice chilli chili beans rice guac sour_cream
    bacon meat dairy gluten vegan veggie pearls boba toppings crust crispy well_done on_the_side to_go for_here
    cutlery utensils napkins straw bag gift_wrap wrapping receipt substitutions subs ads black white red blue green
    grey gray pink yellow brown silver colour color flavour flavor standard basic premium express cheapest same usual
    half_sweet half_sugar sugar_free sugar-free as_usual as_always like_always as_before
    ${each('as like from', 'last_time last_week yesterday last_month')}
    ${each('i we', 'had got ordered bought like liked usually_get always_get looked_at saved picked')} you_found
    you_showed_me you_mentioned ordered delivered sent brand kind type version family duo individual student public
    private 4k hd normal tablets is_fine are_fine transaction visible clear piece what_i_had on_sale on_top in_stock
    on_offer at_the_door aa aaa prepaid to_collect for_pickup for_collection beige navy for_tonight carry_out
    made_with flavored flavoured lactose publicly saving from_earlier from_today from_this_morning from_before
    from_last_night new old what_we_had gift_note straws fork forks spoon spoons chopsticks lid lids sugars pumps pump
    sauces dips plates cups_of_ice slice slices pieces`,
  adjust: 'extra less light easy_on with add more hold_the make_it make_them make_one make_mine make_that keep_it w',
  deliver: `deliver delivered ship leave_it leave_at drop_it have_it_sent have_it_delivered have_it_left pickup
    pick_up pick_me_up i'll_pick_it_up i'll_collect ring knock ${each("don't do_not", 'ring knock')}
    ${each('send_it send_them', 'to')} my_name_is the_name_is name's ${each('tell ask', 'them_to the_driver_to')} use
    put_it_on charge_it_to sent_over gate_code door_code buzzer drop_off meet_me i'll_be i_will_be tell_him_to
    tell_her_to tell_him_not_to tell_them_not_to put_them_under put_it_under have_them i'm_at i'm_outside i'm_on
    to_collect for_pickup for_collection ship_it_to get_it_here sent_up have_it_brought`,
  place: `home house office work door porch desk lobby reception airport station outside downstairs apartment flat
    hotel school gym here chemist pharmacy place curb gate building`,
  contact: 'address phone_number name email postcode zip',
  method: `card visa mastercard amex debit credit paypal apple_pay google_pay account checking savings app_balance
    on_file saved default`,
  person: `me us him her mom mum dad wife husband partner son daughter kid kids baby sister brother grandma nan friend
    friends team everyone driver dog cat guests`,
  need: `hungry starving starved famished thirsty parched tired exhausted knackered shattered sleepy sick ill fever
    headache migraine cough sneezing allergies hurts killing_me dying late running_late in_a_rush in_a_hurry raining
    pouring freezing outside waiting stuck ran_out run_out running_out running_low out_of we're_out i'm_out all_out
    almost_out nearly_out empty broke_mine broken died dead expired expires expiring lapsed overdue due cut_off
    birthday meeting party deserve craving need_it need_them need_caffeine long_day rough_day treat present gift
    coming_over payday_came got_paid hurt locked_out chucking_it_down down_to_my_last last_roll outta out_of_credit
    hungover ran_low stopped ended streaming cut_my_line six_of_us goes_up sells_out no_data no_credit didn't_sleep
    back_in_stock breaking_out bounced none_left almost_gone all_gone playing_up earned_it missed past_due not_cooking
    i'm_not_cooking can't_be_bothered can't_be_arsed can't_sleep can't_cook won't_start not_walking i'm_not_walking
    don't_feel_well not_feeling_well can't_wait no_time nothing_in nothing_to_eat no_food no_milk no_energy
    haven't_eaten didn't_eat not_eaten`,
  article: 'a an some another a_couple_of a_couple a_few any',
  definite: 'the my our this that these those his her their',
  pronoun: `it them that this these those one ones both everything all all_of_it the_lot thing stuff em what's_in
    what_is_in what_we_had the_same_lot`,
  measure: `cup cups box boxes pack packs packet bottle bottles bag bags pair pairs set case cases can cans roll rolls
    month months year round slice slices portion dozen`,
  usual: 'usual regular same_again same_as_always normal as_always as_usual like_always',
  together: 'together one_payment one_order in_one_go all_at_once',
  total: 'total in_total altogether all_in in_all comes_to come_to',
  several: 'dozen half_a_dozen a_couple_of a_couple a_few several pair_of_them',
  part: 'just_one just_the_one only_one only_the_one',
  preposition: `for with from to on at via in into through using off by near as out up back_home w toward towards over
    about belonging_to back_to back_on`,
  seller: 'from on via through at off using',
  timing: 'on at by in over near about',
  to: 'to',
  towards: 'to',
  of: "of 's",
  and: 'and & plus + n',
  number: `one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand grand fiver tenner`,
  currency: `$ € £ ¥ ₹ dollar dollars buck bucks quid pound pounds euro euros yuan rmb yen cents cent pence usd gbp
    eur cny`,
  price: `total in_total altogether all_in each apiece a_piece per price fare cost costs comes_to come_to including
    included incl only exactly even coupon discount i_owe ${each('the', 'amount_of')} percent % a_pop ea you_owe
    totals`,
  fee: 'shipping delivery postage tip fee fees tax gratuity surcharge service_charge',
  tip: 'tip gratuity',
  limit: `under below less_than up_to max maximum at_most tops budget cap limit within or_less or_under keep_it_under
    keep_it_below ${each("no not nothing don't_go don't_spend don't_pay do_not_spend", 'more_than over above')}
    don't_exceed anything_up_to anything_under`,

  no: "no nope nah naw no_thanks no_thank_you i'm_good",
  not: `${NEGATIVES} no without nothing neither none hardly no_longer instead_of rather_than couldn't`,
  cancel: `cancel cancelled canceled cancelling stop abort undo never_mind nevermind nvm forget_it forget_that
    forget_about skip skip_it scrap scratch_it ignore disregard decline refuse forbid forbidden no_thanks no_thank_you
    no_way no_need not_happening changed_my_mind second_thought second_thoughts too_much too_expensive too_pricey
    leave_that i'm_good unsubscribe remove delete can't_afford ❌ 🚫 🛑 ✋ 👎 🙅 hard_pass scrap_that leave_it_then
    too_late take_it_off take_that_off`,
  hold: `hold hold_on hold_off hang_on not_yet not_now not_today yet pause let_me_think let_me_check let_me_see
    one_sec one_second one_moment a_sec a_minute a_moment no_rush maybe perhaps not_sure unsure undecided deciding
    thinking hmm hmmm idk dunno might before_you sleep_on_it hold_fire ask_first wait hang_fire on_hold`,
  pause: 'wait hang_on hmm',
  correction: `actually sorry oops i_mean i_meant make_that make_it scratch_that no_wait wait_no my_bad instead rather
    change change_it change_that switch switch_it swap typo meant bump_it_to do_the`,
  elsewhere: 'somewhere_else anywhere_else another_place different_place someone_else',
  later: `later tomorrow tmrw tmr tomoz soon someday sometime eventually one_day some_day
    ${DAYS} ${MONTHS} ${each('next', SPANS)} this_weekend the_weekend payday
    ${each('this in_the', 'afternoon evening')} in_the_morning at_noon at_midnight at_lunch at_lunchtime o'clock pm
    a.m p.m in_an_hour in_a_bit in_a_while in_a_few in_half_an_hour end_of every daily weekly each_month each_week
    schedule scheduled autopay from_now_on in_future in_the_future christmas black_friday prime_day tonight
    at_the_weekend eod month_end whenevs afterward`,
  if: `if unless when whenever once after until til till as_soon_as as_long_as so_long_as provided providing assuming
    in_case depending depends only_if while otherwise suppose supposing upon on_delivery on_receipt on_arrival
    on_collection pending subject_to only_with only_on only_when`,
  speech: `say says said saying tell tells told telling asked asks yell yells yelled yelling shout shouts shouted
    screaming goes was_like were_like texts texted wrote reads sings`,
  writing: `write writes writing draft proofread text message email reply note memo jot remind reminder remember todo
    list wishlist wish_list log logging record track journal diary calendar caption slogan expense expenses
    spreadsheet lyrics headline advert flyer popup scam spam phishing phrase sentence word words means meaning spell
    grammar dream dreamt dreamed dictate scene story poem typed type_up typing whatsapp dm slack poster sign_that
    tweet post to-do`,
  doubt: `oh ah oops whoops sorry wrong mistake accident accidentally enough anyway instead rather afford broke skint
    rich money wallet love_wasting apparently clearly genius diet walk cook first only except`,
  onHand: "already found have got has left leftovers there's",
  pretend: `pretend roleplay role-play role_play imagine hypothetically hypothetical translate translation practice
    practise rehearse example repeat_after_me testing test flashcards flashcard lesson quiz monopoly improv let's_play
    drill_me`,
  joke: `jk j/k kidding joking joke sike psych as_if yeah_right sarcasm sarcastic /s lmao lmaoo lmaooo in_my_dreams
    i_wish said_no_one made_of_money grows_on_trees why_don't_you yacht lambo ferrari private_jet mansion island
    bankrupt oh_sure oh_great 🙄 🤡 🙃 😏 kidney kidneys why_don't_we 💀 imaginary`,
  self: `myself ourselves in_person in_cash with_cash in_store at_the_counter on_my_own by_hand manually i'll_handle
    i'll_do_it i'll_pay i_will_pay i'll_sort i_got_this`,
  share: 'split splitting halves share installments instalments',
  collect: `request requests requesting requested demand owes owe_me owed collect invoice_him invoice_her pay_me
    pays_me send_me_back ${each('ask asking', 'for_a_payment for_payment for_money')}`,
  question: `what what's how how's why when's where where's who who's whether is_it is_that is_this is_there are_there
    are_you does do_you do_i do_we do_they did should_i should_we shall_i would_it will_it can_it wonder wondering
    anywhere or how_much how_many any_idea something anything how_about what_about have_you`,
  which: 'which or pick_one your_pick take_your_pick',
  past: `was were had did been paid bought ordered booked spent got sent charged renewed used_to yesterday ago earlier
    last_night last_week last_month last_time have_you`,
  subject: "i i'm i've i'd we we're we've he he's she she's they they're it's that's there's you're shes",
  predicate: `is are am be has have will would could should can must seems looks sounds feels tastes keeps always
    usually often sometimes 's still thinks expects`,
  other: `refund refunds return returns exchange dispute complaint complain report fraud history status tracking
    update updates price_of prices menu recipe recipes review reviews rating ratings directions ideas idea
    recommendation recommendations recommend suggest suggestions options comparison compare estimate find search
    look_up look_for show see view browse open know learn explain calculate convert count calories nutrition hours_for
    link password login support help play playing queue song songs playlist podcast trailer listen watch save bookmark
    wishlist favourites favorites balance statement summary budget_for alert alerts notification attention respects
    tribute homage visit compliment heed forward piper dues break minute moment life grip clue room_to rid ready
    started lost excuse story hype dip alphabetically alphabetical chronologically ascending descending by_price
    by_date by_name by_rating by_distance free bogo off_my_back appointment table meeting_room
    ${each('to in into', 'cart my_cart the_cart basket my_basket the_basket')} weather my_money_back money_back
    some_time thinks back yourself order_up order_delivered`,
  quote: `" “ ” ' \``,

  confirm: `confirm confirming confirmation verify review check double_check double-check checking_that make_sure
    ensure affirm approve look_over take_a_look have_a_look let_me_know tell_me to_be_clear let_me_see_if correct
    look_right looks_right look_okay look_ok look_good looks_good look_correct look_alright sound_right sound_good
    sound_okay confirm_your double_checking still_want_it still_ok still_okay still_good still_want_that`,
  glue: `it it's that that's this these they they're everything all is are was does do did look looks looking seem
    seems sound sounds appears will would be to me my mine you you're you've i i'm got order details info information
    very so quite pretty much there here now then with by for of both too screen display displayed monitor your the
    what have showing correctly before see on want wanted ordered want_to_do everything's that'll it'll thats just`,
  arrival: `${each('how', 'long soon many_days fast')} in_how_many_days what_number_of_days
    ${each('when', 'will does')} when's_it what's_the_eta eta what_time_will
    ${each('let_me_know tell_me text_me ping_me', 'when how_long once')} the_number_of_days what_will_be_the_transfer
    how_many_days`,
  suggestion: 'how_about what_about',
  dismay: 'oof yikes wow seriously ugh argh omg meh damn bloody ffs um umm uh uhh er erm oh ah huh welp whatever',
  unavailable: `sold_out out_of_stock unavailable not_available no_longer_available is_closed are_closed has_closed
    cancelled canceled discontinued`,
  anythingElse: `anything_else something_else is_that_all will_that_be_all that's_all that_is_all that'll_be_all
    nothing_else`,
  done: `order_placed order_is_placed has_been_placed has_been_paid has_been_sent has_been_ordered is_paid is_booked
    on_its_way on_the_way went_through was_successful successfully i've_paid i've_ordered i've_booked i've_placed
    i_paid i_ordered i_booked i_placed done paid ordered booked renewed`,
  balance: 'balance balances you_have_left available',
  break: ', . ; : ! ( ) ~ … — – but so because cause cos coz cuz since though although',
  questionMark: '?',

  first: 'first former top',
  second: 'second second_one middle',
  third: 'third',
  last: 'last latter',
  cheapest: 'cheap cheaper cheapest generic store_brand smaller short lower small shorter little cheap_one',
  dearest: 'expensive pricier bigger larger long big longer full large',
};
