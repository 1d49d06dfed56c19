/** Words that may come before the verb of an order. */
type Lead =
  /** Greetings, thanks, particles and urgency, which change nothing wherever they stand. */
  | 'filler'
  | 'please'
  | 'now'
  | 'yes'
  /** A yes that cannot be a mere comment, as "nice" can. */
  | 'plainYes'
  /** Makes a request of the verb: "i need you to", 帮我. */
  | 'request'
  /** A request that may end in a question mark: "can you", 能帮我. */
  | 'polite'
  /** States an intention, which is not yet an order: "i want to", 想. */
  | 'wish'
  /** The assistant's way to propose an act: "shall i", 要不要. */
  | 'offer'
  | 'also'
  | 'then';

/** The verbs that can order, by how much of their object has to be recognised. */
type Verb =
  /** Means a purchase whatever its object is: "buy", 买. */
  | 'buy'
  /** Has other senses, so its object must be recognised or absent: "pay", "book", 充. */
  | 'pay'
  /** Moves money to someone: "transfer", 转. */
  | 'send'
  /** Means a purchase only with goods as its object: "get me", 来. */
  | 'take'
  /** Means a purchase only of a subscription: 开. */
  | 'open'
  /** With `pay` or `send`: it pays only with an amount, a bill or a subscription as its object: "put", 存. */
  | 'ambiguous'
  /** A form of a verb that only the assistant's offer can use: "sending". */
  | 'offering'
  /** Agrees to what is already proposed: "go ahead", 就这样. */
  | 'proceed';

/** Words that describe what is bought, for whom and for how much. */
type Noun =
  | 'goods'
  | 'subscription'
  | 'cart'
  /** Something that is owed. */
  | 'bill'
  | 'money'
  /** A paper about a purchase, which is sent for nothing: a receipt, 订单号. */
  | 'document'
  /** A choice that leaves the purchase what it is: a size, an ingredient, a colour. */
  | 'detail'
  /** Starts a detail in words that need not be known: "extra", 少. */
  | 'adjust'
  /** Starts an instruction for delivery. */
  | 'deliver'
  | 'place'
  | 'contact'
  | 'method'
  | 'person'
  /** A state that explains an order: hungry, 没电. */
  | 'need'
  | 'article'
  | 'definite'
  /** The month or week that a report is about: 本月. */
  | 'period'
  | 'pronoun'
  | 'measure'
  /** A measure that only goods come in: 杯, 碗. */
  | 'serving'
  | 'usual'
  /** Everything is to be one payment. */
  | 'together'
  | 'total'
  /** More than one, in words that give no figure. */
  | 'several'
  /** Fewer are wanted than were offered: "just one". */
  | 'part'
  | 'preposition'
  /** Marks the merchant after it as the seller: "from", 在. */
  | 'seller'
  /** A preposition that may also give a time: "on", "by". */
  | 'timing'
  | 'to'
  /** Marks the merchant after it as a destination. */
  | 'towards'
  | 'of'
  | 'and'
  | 'merchant'
  | 'number'
  | 'currency'
  | 'price'
  | 'fee'
  | 'tip'
  | 'limit';

/** Words that make a sentence something other than an order. */
type Obstacle =
  | 'no'
  | 'not'
  | 'cancel'
  | 'hold'
  /** A hold that may only introduce a correction. */
  | 'pause'
  | 'correction'
  | 'elsewhere'
  | 'later'
  | 'if'
  /** Someone's speech is being passed on. */
  | 'speech'
  /** Text is to be written down, sent or kept: a note, a list, a reminder. */
  | 'writing'
  /** Often starts a second thought, or scorn: "oh", "rich", 反正. */
  | 'doubt'
  /** Says that the thing is already there: "found", 还剩. */
  | 'onHand'
  /** What follows is an exercise: a role-play or a translation. */
  | 'pretend'
  | 'joke'
  /** The user, or someone else, will pay in another way. */
  | 'self'
  | 'share'
  /** Money is to come to the user. */
  | 'collect'
  | 'question'
  | 'which'
  | 'past'
  /** Starts a new clause in text without punctuation. */
  | 'subject'
  /** Makes a statement of the clause: "is", 很. */
  | 'predicate'
  /** The particle 了, which mostly reports what has happened. */
  | 'perfect'
  /** An act other than paying, or a thing that is not for sale. */
  | 'other'
  | 'quote';

/** Words of checking an order and of answering. */
type Dialogue =
  | 'confirm'
  /** Says nothing alone, but may be part of a yes: "that looks", 都. */
  | 'glue'
  /** Starts a question about how soon the order arrives. */
  | 'arrival'
  | 'suggestion'
  /** A filler that, with nothing else, may balk at a price: "oof", 服了. */
  | 'dismay'
  /** The assistant says that what was ordered cannot be had. */
  | 'unavailable'
  | 'anythingElse'
  /** The assistant says that it has paid or ordered. */
  | 'done'
  | 'balance'
  | 'break'
  | 'questionMark';

/** Words that pick one of a list. */
type Option = 'first' | 'second' | 'third' | 'last' | 'cheapest' | 'dearest';

export type Role = Lead | Verb | Noun | Option | Obstacle | Dialogue;

/**
 * The words of each role, separated by spaces, with underscores inside phrases. A word may have several roles. The
 * longest match wins, so `plain` lists the phrases that only look as if they held a word with a role.
 */
export type Vocabulary = Partial<Record<Role | 'plain', string>>;
