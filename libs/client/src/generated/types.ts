// Generated from the OpenAPI document by `npm run generate`. Do not edit.
export interface Schemas {
  AccessContext: {
    /** As it was sent. */ request: { [key: string]: unknown; };
    /** The user's last words in the task. */ utterance?: string;
    /** The agent, roles and mounts of the task and of each above it. */ askers: Record<string, unknown>[]; policyVersion: number; decisions: Record<string, unknown>[]; };
  AccessPurpose: { title?: Schemas["Titles"];
    /** The agent needs one of these. */ roles: string[];
    /** All that it can ever need. */ fields: string[]; };
  AccessRules: {
    /** By path. The root is `*`. */ nodes?: { [key: string]: Schemas["PermissionNode"]; }; purposes?: { [key: string]: Schemas["AccessPurpose"]; }; };
  AccessRulesChange: {
    /** By path. The root is `*`. */ nodes?: { [key: string]: Schemas["PermissionNode"]; }; purposes?: { [key: string]: Schemas["AccessPurpose"]; };
    /** Why. Stored sealed. */ reason?: string; remove?: Schemas["Removals"]; };
  AccessRulesReplacement: {
    /** By path. The root is `*`. */ nodes?: { [key: string]: Schemas["PermissionNode"]; }; purposes?: { [key: string]: Schemas["AccessPurpose"]; };
    /** Why. Stored sealed. */ reason?: string; };
  AccountBalance: {
    /** Countersign's name for it. */ account: string;
    /** From the chart. */ code: string;
    /** From the chart. */ name: string; currency: string;
    /** Debits less credits. */ openingMinor: number; debitMinor: number; creditMinor: number;
    /** Debits less credits. */ closingMinor: number; };
  Actor: { role: string;
    /** The id of the API key or session. */ id: string;
    /** Of a staff member who was signed in to the console. */ name?: string; };
  Agent: { id: string; version: number; name: string; roles: string[]; model: "cloud" | "local"; vendor?: string;
    /** False while its kill switch is thrown. */ enabled: boolean; };
  AgentChanges: { name: string; roles: string[];
    /** Where its model runs. `cloud` whenever it is left out. */ model?: "cloud" | "local";
    /** Who runs the model. A consent to give raw values to a cloud model names them. */ vendor?: string; };
  ApiKey: { id: string; role: "admin" | "app" | "orchestrator" | "finance" | "auditor" | "reviewer"; name: string; createdAt: string; revokedAt?: string; };
  AudienceRules: {
    /** The lowest level that is redacted. */ redactFrom?: number;
    /** The lowest level that blocks the whole text. */ blockFrom?: number;
    /** For these types, whatever their level. */ types?: { [key: string]: "allow" | "redact" | "block"; };
    /** Needs a model of meaning. */ blockCategories?: ("public" | "personal" | "financial" | "contract" | "medical")[]; };
  AuditKey: {
    /** A signed-note verifier key: name, id and Ed25519 public key. */ key: string; };
  AuthenticatorSetup: {
    /** In base32. */ secret: string;
    /** For a QR code. */ uri: string;
    /** Hand it back with a first code, within 15 minutes. */ setup: string; };
  Authorization: {
    /** A JWT of the other fields, with the payment as its `jti`. */ authorization: string; paymentId: string; userId: string; merchantId: string; amountMinor: number; currency: string; reference?: string; expiresAt: string; };
  Backtest: { kind: "payments" | "access";
    /** The end of the log when it began. */ position: number; events: number; decisions: number; changed: number;
    /** Commands that could not be decided under the draft, and were taken as they happened. */ undecided: number;
    /** Each way in which decisions would change. */ shifts: Schemas["BacktestShift"][]; agents: Schemas["BacktestAgent"][]; usersAffected: number;
    /** Those with the most changes. */ users: Schemas["BacktestUser"][]; };
  BacktestAgent: { agentId: string; changed: number; };
  BacktestAmount: { amountMinor: number; currency: string; };
  BacktestChange: {
    /** `proposal`, `confirmation`, `night_alert`, `refund` or `access`. */ decision: string;
    /** What was decided. */ was: string;
    /** What the draft would decide. */ would: string;
    /** Of the payment, the refund or the access. */ id: string; at: string; traceId: string; agentId: string;
    /** Codes, for what it would be. */ reasons: string[]; money?: Schemas["BacktestAmount"]; merchantId?: string; field?: string; };
  BacktestRequest: {
    /** Inclusive. What came before stays as it happened, and still counts against the limits. */ from?: string;
    /** Exclusive. */ to?: string;
    /** Only this user, with up to 1,000 of their changes. */ userId?: string;
    /** How many users to list. 100 by default. */ limit?: number;
    /** Sections of the policy, as in its PUT. Each replaces its namesake in the version in force. */ document?: { [key: string]: unknown; };
    /** In place of `document`: any version, such as the candidate. */ version?: number; };
  BacktestShift: {
    /** `proposal`, `confirmation`, `night_alert`, `refund` or `access`. */ decision: string;
    /** What was decided. */ was: string;
    /** What the draft would decide. */ would: string; count: number;
    /** By currency. */ totals: Schemas["BacktestAmount"][]; };
  BacktestUser: {
    /** Null for an erased user, and for the organisation. */ userId: string | null; stream: string; changed: number;
    /** The first 20. */ changes: Schemas["BacktestChange"][]; };
  BatchOfChecks: {
    /** For a caller without a task token. */ taskId?: string;
    /** With it, a missing consent is asked for. */ reason?: string; checks: Schemas["NodeCheck"][]; };
  BillRequest: { provider: string;
    /** In the provider's time zone. */ day: string; };
  BookReport: { accounts: Schemas["AccountBalance"][]; movements: Schemas["MovementTotal"][]; fees: Schemas["ReportedFees"][]; breaks: Schemas["ReportedBreaks"][]; };
  BooksCalendar: { timeZone: string; closeAfterDays?: number;
    /** The first day that is not locked. */ openFrom: string | null; };
  Break: { id: string; kind: "missing_at_provider" | "missing_in_statement" | "missing_in_ledger" | "duplicate" | "amount_differs" | "currency_differs" | "status_differs"; status: "open" | "cleared" | "resolved"; subject: "payment" | "refund"; provider: string;
    /** True when the money is not real. */ sandbox: boolean; paymentId: string; refundId?: string;
    /** The provider's name for a duplicate, or for a refund that we did not ask for. */ reference?: string;
    /** What each side said when it was raised. */ sides: Schemas["BreakSides"];
    /** What the provider's balance has that the ledger does not account for. */ difference: Schemas["BreakAmount"]; occurredAt: string; raisedAt: string;
    /** Whole days for which it has been, or was, open. */ ageDays: number; closedAt?: string; resolvedBy?: Schemas["Actor"]; adjustment?: Schemas["BreakAdjustment"]; notes: Schemas["BreakNote"][]; };
  BreakAdjustment: { amountMinor: number; currency: string; against: "merchant_payable" | "provider_fees" | "other_sales" | "write_offs" | "suspense"; };
  BreakAmount: { amountMinor: number; currency: string; };
  BreakNote: {
    /** Null once the payment's user has been erased. */ text: string | null; by: Schemas["Actor"]; at: string; };
  BreakSide: { amountMinor: number; currency: string; standing: "paid" | "unpaid" | "unknown"; };
  BreakSides: { ledger?: Schemas["BreakSide"]; provider?: Schemas["BreakSide"]; statement?: Schemas["BreakSide"]; };
  BrowserSession: { expiresAt: string; };
  BulkOutcome: { resolved: string[];
    /** Each with its `id`, `code` and `detail`. */ refused: Record<string, unknown>[]; };
  BulkResolution: {
    /** Stored sealed. */ note: string; ids: string[];
    /** Posts each break's difference to the journal. */ adjustment?: Schemas["WholeAdjustment"]; };
  CalendarChanges: {
    /** Entries that are already posted keep their dates. */ timeZone: string;
    /** Whole days after which a period closes by itself. Without it, none does. */ closeAfterDays?: number; };
  CategoryRules: { blocked: string[];
    /** These always need a PIN or code. */ sensitive: string[]; };
  ChartAccount: { code: string;
    /** A colon separates its levels. */ name: string; };
  ChartOfAccounts: { accounts: { [key: string]: Schemas["ChartAccount"]; }; };
  CheckOutcome: {
    /** Of `requests`, the user's if there is one. */ requestId?: string;
    /** Where it is answered. It carries no authority. */ approvalUrl?: string; requests?: Schemas["WaitingRequest"][]; node: string; operation: "read" | "write" | "execute"; allowed: boolean; code?: string; message?: string; grantId?: string;
    /** Release nothing from before this date. */ from?: string;
    /** Release nothing from after this date. */ to?: string; };
  CheckOutcomes: {
    /** Of `requests`, the user's if there is one. */ requestId?: string;
    /** Where it is answered. It carries no authority. */ approvalUrl?: string; requests?: Schemas["WaitingRequest"][];
    /** In the order asked. */ results: Schemas["CheckOutcome"][]; };
  CheckoutRules: { redeemSeconds: number; reportSeconds: number; };
  Commit: { position: number; stream: string;
    /** Of its first event. */ revision: number; hash: string; previousHash: string; at: string; command: string; actor: Schemas["Actor"][]; traceId: string;
    /** The command and every outside fact that its decision used. */ input: { [key: string]: unknown; }; events: Record<string, unknown>[]; };
  ConfidenceThresholds: {
    /** Below it, the rules' label stands. */ lowPercent: number;
    /** From it, the model's label stands. At 101, it never does. */ highPercent: number; };
  ConfirmationRules: { openSeconds: number; maxWaiting: number; };
  ConsentApproval: {
    /** The user's passkey, PIN or authenticator code, where the step needs one. */ factor?: Schemas["FactorProof"];
    /** Those of the request to allow. The rest are declined. */ fields: string[];
    /** How many reads it allows. */ uses?: number;
    /** No data from before this date. */ from?: string;
    /** No data from after this date. */ to?: string;
    /** Lets it outlast the task, by up to 90 days. A user needs a factor for this. */ until?: string; };
  ConsentItem: { field: string; title: string;
    /** How much of the field, in words. */ extent: string; operation: "read" | "write" | "execute";
    /** Its `kind` is raw, generalised, aggregate or answer. */ form: { [key: string]: unknown; }; level: number;
    /** It needs one of the user's factors. */ strong: boolean;
    /** It can be used only once. */ once: boolean;
    /** How long it lasts from the first use. */ maxUseSeconds?: number; };
  ConsentRequest: { id: string;
    /** What is consented to, and where the data goes. Show it as it is. */ statement: string;
    /** Null in the organisation's own task. */ userId: string | null; taskId: string; purpose: string; purposeTitle: string; agentId: string; agentName: string; model: "cloud" | "local"; vendor?: string; approver: "user" | "reviewer"; fields: string[]; items: Schemas["ConsentItem"][];
    /** The first date of the data. */ from?: string;
    /** The last date of the data. */ to?: string; createdAt: string; expiresAt: string; status: "pending" | "approved" | "declined" | "lapsed";
    /** The agent's own words, unchecked. Only for the approver. */ reason?: string; approvalUrl: string; grantId?: string; };
  ConsentStanding: {
    /** Of `requests`, the user's if there is one. */ requestId?: string;
    /** Where it is answered. It carries no authority. */ approvalUrl?: string; requests?: Schemas["WaitingRequest"][];
    /** `needs_consent` while any field waits for an answer. */ status: "ok" | "needs_consent" | "rejected";
    /** The fields that may be used already. */ allowed: string[]; withheld: Schemas["WithheldField"][]; };
  ConsistencyProof: { from: number; to: number;
    /** As in RFC 9162, in hexadecimal. */ proof: string[];
    /** When the latest has the tree size `to`. */ checkpoint?: Schemas["LogCheckpoint"]; };
  CurrencyLimits: { currency: string;
    /** The lower of the organisation's and the user's own. */ limits: Schemas["LimitSet"]; ownLimits: Schemas["OwnLimits"]; remaining: Schemas["Remaining"]; };
  CurrencyRules: {
    /** The largest payment that goes through alone. */ autoMaxMinor: number;
    /** The total of such payments in a day. */ autoDailyMinor: number;
    /** From this amount a PIN or code is needed. */ strongFromMinor: number; singleMinor: number; dailyMinor: number; monthlyMinor: number;
    /** `strongFromMinor` by default. */ nightAlertFromMinor?: number;
    /** When one payment's refunds pass this, two principals approve. `singleMinor` by default. */ refundApprovalAboveMinor?: number; };
  CurrencyTotals: { currency: string; payments: number; paidMinor: number;
    /** Less refunds that failed later. */ refundedMinor: number;
    /** Less what came back. */ disputedMinor: number;
    /** To merchants, by the provider or by finance. */ paidOutMinor: number;
    /** What adjustments added to what is owed. */ adjustedMinor: number;
    /** To merchants: paid, less refunded, disputed and paid out, plus adjusted. */ owedMinor: number;
    /** Fees from statements are only in totals by day. */ feesMinor: number; };
  DataAccess: { id: string;
    /** Shared by the fields that were asked for together. */ accessId: string; at: string; outcome: "released" | "denied"; userId: string | null; agentId: string; agentName: string; model: "cloud" | "local"; vendor?: string; purpose: string; purposeTitle: string;
    /** The agent's own words. Only for the user. */ reason?: string; field: string; fieldTitle: string; operation: "read" | "write" | "execute"; form: { [key: string]: unknown; };
    /** Opaque ids. */ records: string[]; from?: string; to?: string; level?: number;
    /** Absent when the policy alone approved. */ grantId?: string; override?: boolean;
    /** Why it was denied. */ code?: string;
    /** The rule that denied it. */ rule?: { [key: string]: unknown; }; via: "read" | "check" | "filter";
    /** With `full`, a sealed context was kept. */ depth: "metadata" | "full"; taskId: string; traceId: string; };
  DataQuestion: { comparison: ">=" | "<"; threshold: number;
    /** Over the days. By default the sum of what adds up, and otherwise the mean. */ statistic?: "sum" | "mean" | "min" | "max" | "latest"; };
  DataRead: {
    /** A node stands for the fields under it. */ fields: string[];
    /** Why, for the person who is asked. Stored sealed. */ reason: string;
    /** That many of the user's days, ending today. */ days?: number;
    /** Inclusive, in the user's time zone. */ from?: string;
    /** Inclusive. */ to?: string;
    /** Asks for a yes or no instead of the values. */ question?: Schemas["DataQuestion"];
    /** Asks for the band that this statistic lies in. */ aggregate?: "sum" | "mean" | "min" | "max" | "latest";
    /** Asks for an age band, a city or a masked value. */ generalise?: boolean; };
  DataReadResult: {
    /** Of `requests`, the user's if there is one. */ requestId?: string;
    /** Where it is answered. It carries no authority. */ approvalUrl?: string; requests?: Schemas["WaitingRequest"][];
    /** `ok` when any field was released. */ status: "ok" | "needs_consent" | "rejected"; accessId?: string;
    /** By field: records, a yes or no, a band or a generalised value. */ data?: { [key: string]: unknown; }; released: Schemas["ReleasedField"][]; withheld: Schemas["WithheldField"][]; };
  Dispute: {
    /** The provider's id for it. */ id: string; status: "open" | "won" | "lost" | "dropped" | "prevented"; amountMinor: number; currency: string;
    /** False for an inquiry, and once the money has come back. */ fundsWithdrawn: boolean; openedAt: string; };
  Draft: { text: string;
    /** One of the screening policy: `user`, `cloud_model` or `third_party` by default. */ audience: string; };
  DraftFinding: { type: "SECRET" | "EMAIL" | "IBAN" | "IP" | "CN_ID" | "USCC" | "CARD" | "PHONE" | "SSN" | "PASSPORT" | "PLATE" | "PERSON" | "ADDRESS" | "TERM" | "TASK_VALUE";
    /** In UTF-16 code units of the text that was sent. */ start: number;
    /** Exclusive. */ end: number; level: number;
    /** The term list, or the field that the value came from. */ source?: string; action: "allow" | "redact" | "block"; };
  DraftVerdict: { id: string; verdict: "allow" | "redact" | "block";
    /** What may be sent. Null when it is blocked. */ text: string | null; findings: Schemas["DraftFinding"][];
    /** Why it is blocked, each with a `code` and a `message`. */ reasons: Record<string, unknown>[];
    /** Those that ran. */ layers: ("rules" | "task_values" | "model" | "person")[];
    /** The model's `name`, its `jobs`, and any `failure`. */ model?: { [key: string]: unknown; }; policyVersion: number; };
  DryRunResult: { outcome: "authorized" | "needs_confirmation" | "rejected" | "existing_payment"; tier: "auto" | "confirm" | "strong"; reasons: Schemas["Reason"][];
    /** The live or paid payment that the order already has. */ existingPaymentId?: string;
    /** Before this payment. */ remaining: Schemas["Remaining"] | null; };
  EnrolledFactor: { id: string; type: "pin" | "totp" | "passkey";
    /** Of a passkey, in a list. */ enrolledAt?: string;
    /** Of a passkey, in a list. */ usedAt?: string; };
  Erasure: {
    /** The user's name in the log. */ pseudonym: string;
    /** `deferred` and `erasing` go on to `erased` by themselves. */ status: "none" | "deferred" | "erasing" | "erased";
    /** What a deferred erasure waits for. */ reasons: Schemas["ErasureObstacle"][]; requestedAt?: string; erasedAt?: string; };
  ErasureObstacle: { code: "legal_hold" | "open_dispute" | "unsettled_payment" | "unsettled_refund" | "restore_unchecked";
    /** In the user's language. */ message: string;
    /** The payment or refund concerned. */ id?: string; };
  ExchangedToken: { access_token: string; issued_token_type: string; token_type: "Bearer"; expires_in: number; scope?: string; };
  ExplainRequest: { agentId: string; purpose: string; node: string;
    /** `read` by default. */ operation?: "read" | "write" | "execute"; mounts?: string[]; };
  ExplainedJudgement: { moment: "proposal" | "confirmation"; at: string; actor: Schemas["Actor"][]; outcome: "authorized" | "needs_confirmation" | "rejected"; tier: "auto" | "confirm" | "strong"; reasons: Schemas["ExplainedReason"][]; policyVersion: number; rulesVersion: number;
    /** What the grammar read in the user's words, which stay sealed. */ words?: { [key: string]: unknown; }; amountVerifiedBy?: "words" | "quote" | "mandate"; quote?: Schemas["ExplainedQuote"];
    /** As it stood before this payment. */ mandate?: Schemas["ExplainedMandate"];
    /** What was on the user's screen. */ shown?: { [key: string]: unknown; };
    /** The kind of factor that came with a confirmation. */ factor?: string; merchant?: { [key: string]: unknown; }; agent?: { [key: string]: unknown; };
    /** The lower of the policy's and the user's own. */ limits?: { [key: string]: unknown; };
    /** Before this payment. */ remaining?: { [key: string]: unknown; }; };
  ExplainedMandate: { id: string; status: "needs_confirmation" | "active" | "declined" | "revoked" | "expired" | "void"; agentId: string; merchantIds: string[]; currency: string; maxPerPaymentMinor: number; budgetMinor: number; period: string; maxCount: number; usedCount: number; budgetLeftMinor: number; expiresAt: string;
    /** When the user last granted, declined or revoked it. */ answeredAt?: string;
    /** The trace that has its sealed description. */ traceId?: string; };
  ExplainedPayment: {
    /** The whole of it in sentences, in order. */ summary: string[]; paymentId: string; status: "needs_confirmation" | "processing" | "executed" | "failed" | "rejected" | "declined" | "cancelled" | "expired" | "refunded"; amountMinor: number; currency: string; agentId: string; merchantId: string; reference?: string; quoteId?: string; mandateId?: string; stream: string; traceId: string;
    /** The rejected payment whose merchant the user added. */ follows?: string; provider?: string; providerRef?: string;
    /** Why it was not paid, when it had been authorized. */ ending?: Schemas["ExplainedReason"]; judgements: Schemas["ExplainedJudgement"][]; steps: Schemas["ExplainedStep"][];
    /** Whether every step, decided again, gives what was recorded. */ replayed: boolean; };
  ExplainedQuote: { id: string; merchantId: string; amountMinor: number; currency: string; expiresAt: string;
    /** The trace that has its sealed items. */ traceId?: string; };
  ExplainedReason: { code: string; message: string; };
  ExplainedStep: { at: string; command: string; actor: Schemas["Actor"][]; traceId: string; revision: number; hash: string; events: string[];
    /** Absent when deciding it again gives the same. */ fault?: Schemas["ReplayFault"]; };
  Explanation: {
    /** The tree's word. Personal data needs the user's grant as well. */ allowed: boolean; code: string;
    /** The deciding rule: its `node`, and its `index` there. */ rule?: { [key: string]: unknown; };
    /** The deny that an override beat. */ beats?: { [key: string]: unknown; }; mount?: string;
    /** From the root down: each node, its traits and its matching rules. */ path: Record<string, unknown>[]; policyVersion: number; };
  FactorEnrolment: { type: "pin" | "totp" | "passkey";
    /** With the type `pin`. */ pin?: string;
    /** With the type `totp`. */ code?: string;
    /** With the type `passkey`: the browser's PublicKeyCredential, as JSON. */ credential?: { [key: string]: unknown; };
    /** With the type `totp`: the `setup` that you were given. */ setup?: string;
    /** An enrolled factor. Only a first enrolment, from a fresh session, does without. */ factor?: Schemas["FactorProof"]; };
  FactorProof: { type: "pin" | "totp" | "passkey";
    /** With the type `pin`. */ pin?: string;
    /** With the type `totp`. */ code?: string;
    /** With the type `passkey`: the browser's PublicKeyCredential, as JSON. */ credential?: { [key: string]: unknown; }; };
  FactorReset: {
    /** When a new factor can be enrolled. Null unless a reset is cooling off. */ effectiveAt: string | null; };
  FailedJob: {
    /** The kind, such as `settlement`. */ job: string;
    /** What it works on, such as a payment. */ id: string; attempts: number; failedAt: string; reason: string; };
  FeedItem: {
    /** The same in the feed and in every webhook. Use it to drop repeats. */ id: string;
    /** Pass it as `cursor` to get what came after this. */ cursor: string; at: string;
    /** Null when it concerns no user, or one who has been erased. */ userId: string | null;
    /** The id of the payment, refund, mandate, consent request, grant or break; of a commit, its stream. */ subjectId: string; paymentId?: string; taskId?: string; agentId?: string; merchantId?: string;
    /** The merchant's order number. */ reference?: string;
    /** The kind of alert or break, the result of a dispute, or why something failed. */ code?: string; amountMinor?: number; currency?: string;
    /** True when the money is not real. */ sandbox?: boolean;
    /** Where the user can answer. The link itself carries no authority. */ approvalUrl?: string; traceId: string;
    /** Auditors get commits, and all others notices. */ kind: "confirmation_needed" | "action_needed" | "authorization_ready" | "payment_made" | "payment_failed" | "payment_rejected" | "payment_declined" | "payment_expired" | "payment_cancelled" | "refund_approval_needed" | "refund_requested" | "refund_made" | "refund_failed" | "refund_declined" | "dispute_opened" | "dispute_closed" | "alert" | "mandate_proposed" | "mandate_granted" | "mandate_declined" | "mandate_revoked" | "consent_needed" | "review_needed" | "consent_granted" | "consent_declined" | "grant_revoked" | "user_erased" | "factor_reset_requested" | "factor_reset_cancelled" | "break_raised" | "break_cleared" | "break_resolved" | "commit"; commit?: Schemas["Commit"]; };
  FeedItems: { items: Schemas["FeedItem"][];
    /** Never null: a feed has no end. Keep it, and send it as `cursor`. */ nextCursor: string;
    /** False when you have caught up. */ hasMore: boolean; };
  FhirBundle: { resourceType: "Bundle"; type: "searchset";
    /** Follow `next` for the rest. */ link: Record<string, unknown>[]; entry?: Record<string, unknown>[]; };
  FilteredDocuments: {
    /** Of `requests`, the user's if there is one. */ requestId?: string;
    /** Where it is answered. It carries no authority. */ approvalUrl?: string; requests?: Schemas["WaitingRequest"][];
    /** Ids, in the order given. */ allowed: string[];
    /** Each with its `id` and a `code`. */ withheld: Record<string, unknown>[]; };
  GivenValues: {
    /** Where they came from, such as `documents.contract`. It is recorded with findings. */ source: string;
    /** 2 by default. */ level?: number;
    /** Texts, numbers, or objects of them. */ values: unknown[]; };
  Grant: { id: string;
    /** What is consented to, and where the data goes. Show it as it is. */ statement: string;
    /** Null in the organisation's own task. */ userId: string | null; taskId: string; purpose: string; purposeTitle: string; agentId: string; agentName: string; model: "cloud" | "local"; vendor?: string; approver: "user" | "reviewer"; fields: string[]; items: Schemas["ConsentItem"][];
    /** The first date of the data. */ from?: string;
    /** The last date of the data. */ to?: string; createdAt: string; expiresAt: string;
    /** The same as `id`. */ grantId: string; requestId: string; status: "active" | "revoked" | "ended";
    /** It outlasts its task. */ standing: boolean; uses?: number; revokedAt?: string; };
  InclusionProof: {
    /** The commit's place in the global order, from 0. */ index: number; commitHash: string; leafHash: string; treeSize: number; rootHash: string;
    /** As in RFC 9162, in hexadecimal. */ proof: string[];
    /** When the latest has this tree size. */ checkpoint?: Schemas["LogCheckpoint"]; };
  InstanceClock: { inStep: boolean;
    /** Ahead of the database's. Null when embedded. */ offsetSeconds: number | null;
    /** Since the process started. */ jumps: number; };
  IssuedApiKey: { id: string; role: "admin" | "app" | "orchestrator" | "finance" | "auditor" | "reviewer"; name: string;
    /** Shown only this once. */ key: string; };
  ItemReview: {
    /** The id that the document has in `POST /v1/access/filter`. */ id: string; label: "public" | "internal" | "confidential" | "personal" | "financial" | "contract" | "medical" | "restricted";
    /** The item's `digest`, as the reviewer saw it. */ digest: string; };
  ItemText: {
    /** The id that the document has in `POST /v1/access/filter`. */ id: string; text: string; };
  JobChoice: {
    /** Only this kind. */ job?: string;
    /** Only this one. */ id?: string; };
  JournalTotals: {
    /** The date, merchant, agent or user. Null for an erased user. */ id: string | null; book: "live" | "sandbox"; currencies: Schemas["CurrencyTotals"][]; };
  Justification: {
    /** Why you need to see it. */ reason: string; };
  KeyRateLimit: { perSecond: number; isDefault: boolean; };
  KeySet: { keys: Record<string, unknown>[]; };
  LabelledItem: { id: string;
    /** The one in force: `restricted` while the item waits. */ label: "public" | "internal" | "confidential" | "personal" | "financial" | "contract" | "medical" | "restricted";
    /** The node of the permission tree that guards it. */ node: string; decidedBy: "rules" | "task_values" | "model" | "person";
    /** Those that ran. */ layers: ("rules" | "task_values" | "model" | "person")[];
    /** Why it waits for a reviewer. */ waiting?: "model_unsure" | "model_failed" | "model_timed_out" | "unreadable" | "too_long"; suggested?: "public" | "internal" | "confidential" | "personal" | "financial" | "contract" | "medical" | "restricted";
    /** Each with its `type`, `level` and `count`. */ findings: Record<string, unknown>[];
    /** The model's `name`, and its `meanings` or `failure`. */ model?: { [key: string]: unknown; };
    /** Changes with the content. */ digest: string; labelledAt: string; };
  LegalHold: { id: string; status: "active" | "released";
    /** Null once the user has been erased. */ userId: string | null;
    /** Only for an admin, and until the user has been erased. */ reason?: string; placedBy?: Schemas["Actor"]; placedAt: string; releasedAt?: string; };
  LimitSet: {
    /** The largest payment that goes through alone. */ autoMaxMinor: number;
    /** The total of such payments in a day. */ autoDailyMinor: number;
    /** From this amount a PIN or code is needed. */ strongFromMinor: number; singleMinor: number; dailyMinor: number; monthlyMinor: number; };
  ListedErasure: {
    /** The user's name in the log. */ pseudonym: string;
    /** `deferred` and `erasing` go on to `erased` by themselves. */ status: "none" | "deferred" | "erasing" | "erased";
    /** What a deferred erasure waits for. */ reasons: Schemas["ErasureObstacle"][]; requestedAt?: string; erasedAt?: string;
    /** Null once the key is destroyed. */ userId: string | null; };
  ListedMerchant: { id: string; name: string; choice: "allowed" | "blocked" | "default"; };
  LogCheckpoint: {
    /** It changes with each restore. */ origin: string;
    /** The number of commits covered. */ treeSize: number;
    /** In hexadecimal. */ rootHash: string; signedAt: string;
    /** A restore lost commits that it covers, so the log no longer extends it. */ lostInRestore: boolean;
    /** The signed note. Only this is evidence. */ note: string; };
  LogVerification: {
    /** Nothing is signed while it is `diverged`. */ status: "unchecked" | "intact" | "diverged";
    /** What is wrong, and where. */ fault: string | null;
    /** When the log was last seen to extend the latest checkpoint. */ checkedAt: string | null;
    /** How many commits the last full pass hashed again. */ verifiedCommits: number;
    /** When that pass ended. */ verifiedAt: string | null;
    /** The latest. */ checkpoint: Schemas["LogCheckpoint"] | null; };
  Mandate: { id: string; status: "needs_confirmation" | "active" | "declined" | "revoked" | "expired" | "void"; agentId: string; agentName: string; merchantIds: string[];
    /** In the order of `merchantIds`. */ merchantNames: string[]; currency: string; maxPerPaymentMinor: number; budgetMinor: number; period: "day" | "week" | "month" | "year"; maxCount: number; usedCount: number; budgetLeftMinor: number; periodEndsAt: string;
    /** For the user alone. */ description?: string;
    /** Where the user can answer. The link itself carries no authority. */ approvalUrl?: string; expiresAt: string; createdAt: string; };
  Merchant: { id: string; version: number; name: string; aliases?: string[]; category: string; trusted: boolean; irreversible: boolean; blocked: boolean; accounts?: { [key: string]: unknown; }; };
  MerchantChange: {
    /** The user's passkey, PIN or authenticator code, where the step needs one. */ factor?: Schemas["FactorProof"];
    /** Lifting a block needs a factor. */ choice: "allowed" | "blocked" | "default"; };
  MerchantChanges: { name: string;
    /** The other names that people use for it. Words that name it can pay nobody else. */ aliases?: string[];
    /** Such as digital, medical or financial. The payment rules name the blocked and the sensitive ones. */ category: string;
    /** On the platform's list, so that users need not add it themselves. */ trusted: boolean;
    /** What it sells cannot be returned. */ irreversible?: boolean;
    /** Nobody may pay it. */ blocked?: boolean;
    /** Its own account at each provider that passes its money on. */ accounts?: { [key: string]: string; }; };
  MerchantPayout: { id: string; merchantId: string; amountMinor: number; currency: string; reference: string; paidAt?: string; returned: boolean; book: "live" | "sandbox"; };
  MovementTotal: { kind: "payment" | "refund" | "refund_failure" | "transfer" | "transfer_reversal" | "dispute" | "dispute_reversal" | "dispute_fee" | "merchant_payout" | "adjustment" | "fee" | "deduction" | "payout" | "cleared" | "other_sales" | "other"; debit: string; credit: string; entries: number; amountMinor: number; currency: string; };
  NewAdjustment: {
    /** The account that takes the other side. */ against: "merchant_payable" | "provider_fees" | "other_sales" | "write_offs" | "suspense";
    /** Positive into the provider's balance. By default, the break's difference. */ amountMinor?: number; };
  NewApiKey: {
    /** Any but `app`. */ role: "admin" | "app" | "orchestrator" | "finance" | "auditor" | "reviewer";
    /** Who or what holds it. */ name: string; };
  NewConsentRequest: {
    /** A node stands for the fields under it. */ fields: string[];
    /** `read` by default. */ operation?: "read" | "write" | "execute";
    /** Why, for the person who is asked. Stored sealed. */ reason: string;
    /** That many of the user's days, ending today. All dates by default. */ days?: number; };
  NewLegalHold: { userId: string;
    /** For staff. The user is never shown it. */ reason: string; };
  NewMandate: {
    /** Required, but not allowed with a task token. */ userId?: string;
    /** Required, but not allowed with a task token. */ agentId?: string; merchantIds: string[]; currency: string; maxPerPaymentMinor: number;
    /** For each period. */ budgetMinor: number;
    /** A calendar period in the user's time zone. Weeks start on Monday. */ period: "day" | "week" | "month" | "year";
    /** Payments over its whole life. */ maxCount: number;
    /** At most three years away. */ expiresAt: string;
    /** What it is for, shown to the user. Stored sealed. */ description?: string; };
  NewMerchantPayout: { merchantId: string; amountMinor: number; currency: string;
    /** The bank's reference. It is not sealed, so leave personal details out. */ reference: string;
    /** Now by default. */ paidAt?: string;
    /** The money came from the merchant, or an earlier record was wrong. */ returned?: boolean;
    /** `live` by default. Sandbox money is never in the live book. */ book?: "live" | "sandbox"; };
  NewNote: {
    /** Stored sealed. */ note: string; };
  NewPayment: {
    /** Required, but not allowed with a task token. */ userId?: string;
    /** Required, but not allowed with a task token. */ agentId?: string; merchantId: string;
    /** The model's figure. */ amountMinor: number; currency: string;
    /** The user's own words, verbatim. Never the model's, so not allowed with a task token. */ utterance?: string;
    /** The merchant's order number. One order is paid once, whatever the key. */ reference?: string; quoteId?: string; mandateId?: string;
    /** Shortens the time that the user has to confirm. */ expiresInSeconds?: number; };
  NewQuote: { userId: string; merchantId: string;
    /** The total that the merchant asks. */ amountMinor: number; currency: string;
    /** Shown to the user and stored sealed. Best as `{name, quantity, amountMinor}`. */ items: unknown[];
    /** 30 minutes by default. */ expiresInSeconds?: number; };
  NewRateLimit: {
    /** On each instance. */ perSecond: number; };
  NewReconciliation: {
    /** `stripe`, `alipay`, `sandbox`, or `external` for the host's checkout. */ provider: string;
    /** A day before `to` by default. */ from?: string;
    /** Exclusive; now by default. */ to?: string; };
  NewRefund: { amountMinor: number;
    /** Refused unless it is the payment's. */ currency?: string;
    /** Stored sealed. */ reason: string; };
  NewResolution: {
    /** Stored sealed. */ note: string;
    /** Posts to the journal. */ adjustment?: Schemas["NewAdjustment"]; };
  NewSession: {
    /** The page that `url` opens: `/me` by default. Pass on the `returnTo` that your LOGIN_URL was given. */ returnTo?: string; };
  NewSubTask: {
    /** 600 by default. */ tokenSeconds?: number;
    /** The only fields, or nodes above them, that the task may ask for. */ fields?: string[];
    /** Nodes of the permission tree to mount the task on. */ mounts?: string[];
    /** Whether it may deal with money. By default it may, unless the access policy lists its purpose. */ payments?: boolean;
    /** 3600 by default. A sub-task never outlives its parent. */ lifetimeSeconds?: number;
    /** Only the orchestrator may name another agent. */ agentId?: string;
    /** Only the parent's. */ purpose?: string; };
  NewTask: {
    /** 600 by default. */ tokenSeconds?: number;
    /** The only fields, or nodes above them, that the task may ask for. */ fields?: string[];
    /** Nodes of the permission tree to mount the task on. */ mounts?: string[];
    /** Whether it may deal with money. By default it may, unless the access policy lists its purpose. */ payments?: boolean;
    /** 3600 by default. A sub-task never outlives its parent. */ lifetimeSeconds?: number;
    /** Required, unless `organisation` is true. */ userId?: string;
    /** True for a task that belongs to the organisation and to no user. */ organisation?: boolean; agentId: string;
    /** Such as fitness_coaching. */ purpose: string;
    /** The user's own words, verbatim. Never the model's. Stored sealed. */ utterance?: string;
    /** The assistant's message that the user was answering, as they saw it. Stored sealed. */ shown?: string;
    /** By default that of the `traceparent` header, or a new one. */ traceId?: string; };
  NewTraceStep: { kind: "query" | "retrieval" | "context" | "selection" | "output";
    /** The query, the context, the selection prompt or the output. Stored sealed. */ text?: string;
    /** The model's stated reason. Stored sealed. */ reason?: string;
    /** In order, the ids of what was retrieved, entered the context, was selected or is cited. */ sources?: string[]; model?: string; };
  NewUnsealing: { traceId: string;
    /** Why you need to see it. The approver reads this. */ reason: string;
    /** How long it lasts from its approval. 60 by default. */ minutes?: number; };
  NewUtterance: {
    /** The user's own words, verbatim. Never the model's. Stored sealed. */ utterance: string;
    /** The assistant's message that the user was answering, as they saw it. Stored sealed. */ shown?: string; };
  NewWebhook: {
    /** Public and https, unless an operator has named its network. */ url: string;
    /** Who or what receives it. */ name?: string;
    /** Every kind by default. */ kinds?: ("confirmation_needed" | "action_needed" | "authorization_ready" | "payment_made" | "payment_failed" | "payment_rejected" | "payment_declined" | "payment_expired" | "payment_cancelled" | "refund_approval_needed" | "refund_requested" | "refund_made" | "refund_failed" | "refund_declined" | "dispute_opened" | "dispute_closed" | "alert" | "mandate_proposed" | "mandate_granted" | "mandate_declined" | "mandate_revoked" | "consent_needed" | "review_needed" | "consent_granted" | "consent_declined" | "grant_revoked" | "user_erased" | "factor_reset_requested" | "factor_reset_cancelled" | "break_raised" | "break_cleared" | "break_resolved")[]; };
  NightHours: { fromHour: number; untilHour: number; };
  NodeCheck: { node: string;
    /** `read` by default. */ operation?: "read" | "write" | "execute"; };
  NodeMeasure: {
    /** How a day's records become one number. */ daily: "sum" | "mean" | "count";
    /** The width of the band that the number is blurred to. */ resolution: number; };
  NodeRule: { effect: "allow" | "deny";
    /** With neither this nor `roles`, every agent. */ agents?: string[]; roles?: string[];
    /** All by default. */ operations?: ("read" | "write" | "execute")[];
    /** All by default. */ purposes?: string[];
    /** Lets this allow beat the denies above its node. */ override?: boolean; };
  Notice: {
    /** The same in the feed and in every webhook. Use it to drop repeats. */ id: string;
    /** Pass it as `cursor` to get what came after this. */ cursor: string; at: string;
    /** Null when it concerns no user, or one who has been erased. */ userId: string | null;
    /** The id of the payment, refund, mandate, consent request, grant or break; of a commit, its stream. */ subjectId: string; paymentId?: string; taskId?: string; agentId?: string; merchantId?: string;
    /** The merchant's order number. */ reference?: string;
    /** The kind of alert or break, the result of a dispute, or why something failed. */ code?: string; amountMinor?: number; currency?: string;
    /** True when the money is not real. */ sandbox?: boolean;
    /** Where the user can answer. The link itself carries no authority. */ approvalUrl?: string; traceId: string; kind: "confirmation_needed" | "action_needed" | "authorization_ready" | "payment_made" | "payment_failed" | "payment_rejected" | "payment_declined" | "payment_expired" | "payment_cancelled" | "refund_approval_needed" | "refund_requested" | "refund_made" | "refund_failed" | "refund_declined" | "dispute_opened" | "dispute_closed" | "alert" | "mandate_proposed" | "mandate_granted" | "mandate_declined" | "mandate_revoked" | "consent_needed" | "review_needed" | "consent_granted" | "consent_declined" | "grant_revoked" | "user_erased" | "factor_reset_requested" | "factor_reset_cancelled" | "break_raised" | "break_cleared" | "break_resolved"; };
  OtherSales: { provider: Schemas["ReconciledTotal"][]; statement: Schemas["ReconciledTotal"][]; };
  OutcomeReport: {
    /** Report `failed` only when you are certain. After a timeout, find out first. */ status: "succeeded" | "failed";
    /** Your id for the charge or refund. Required with `succeeded`. */ providerRef?: string;
    /** Why it failed. */ code?: string; };
  OwnLimits: { autoMaxMinor?: number; autoDailyMinor?: number; strongFromMinor?: number; singleMinor?: number; dailyMinor?: number; monthlyMinor?: number; };
  OwnLimitsChange: {
    /** The user's passkey, PIN or authenticator code, where the step needs one. */ factor?: Schemas["FactorProof"];
    /** Replaces all of the user's own limits in this currency. Raising or dropping one needs a factor. */ limits: Schemas["OwnLimits"]; };
  PasskeyOptions: {
    /** WebAuthn's options, as JSON. They are good for five minutes. */ publicKey: { [key: string]: unknown; }; };
  PasskeySubject: { action: "confirm_payment" | "grant_mandate" | "approve_consent" | "unfreeze" | "set_limits" | "choose_merchant" | "enrol_factor" | "remove_factor" | "cancel_reset" | "export" | "erase" | "withdraw_erasure";
    /** Of the payment, mandate, consent request, merchant or factor. */ id?: string;
    /** For a payment. */ amountMinor?: number;
    /** For a payment, a mandate or limits. */ currency?: string;
    /** For a payment. */ merchantId?: string;
    /** For a mandate. */ merchantIds?: string[];
    /** For a mandate. */ maxPerPaymentMinor?: number;
    /** For a mandate. */ budgetMinor?: number;
    /** For consent, as are the next four. */ fields?: string[]; uses?: number; from?: string; to?: string; until?: string;
    /** For `set_limits`. */ limits?: { [key: string]: number; };
    /** For `choose_merchant`. */ choice?: "allowed" | "blocked" | "default";
    /** For `enrol_factor`: that of the new factor. */ type?: "pin" | "totp" | "passkey"; };
  PastConsent: { id: string; agentId: string; purpose: string; taskId: string; fields: string[]; expiresAt: string; };
  PastMandate: { id: string; status: "needs_confirmation" | "active" | "declined" | "revoked" | "expired" | "void"; agentId: string; merchantIds: string[]; currency: string; maxPerPaymentMinor: number; budgetMinor: number; period: string; maxCount: number; usedCount: number; budgetLeftMinor: number; expiresAt: string; };
  PastSpending: { currency: string; dayMinor: number;
    /** The part of the day's that went through alone. */ autoDayMinor: number; monthMinor: number; };
  PastTask: { id: string; agentId: string; purpose: string; traceId: string; expiresAt: string; };
  PastUser: { stream: string; at: string;
    /** Of the last event that counts. */ revision: number;
    /** Of its commit. */ hash: string; profile: { [key: string]: unknown; } | null; frozen: boolean;
    /** `default` is the deployment's, and `none` means that their method was detached. */ provider: string;
    /** By currency. */ ownLimits: { [key: string]: unknown; };
    /** Each `id`, with their `choice`. */ merchants: Record<string, unknown>[];
    /** In the day and the month that were open. */ spent: Schemas["PastSpending"][]; waitingPaymentIds: string[]; unsettledPaymentIds: string[]; mandates: Schemas["PastMandate"][];
    /** Each `id` and `type`. */ factors: Record<string, unknown>[];
    /** The live ones, up to the newest 32. */ tasks: Schemas["PastTask"][];
    /** The open ones. */ consentRequests: Schemas["PastConsent"][];
    /** The live ones. */ grants: Schemas["PastConsent"][]; };
  Payment: { id: string; status: "needs_confirmation" | "processing" | "executed" | "failed" | "rejected" | "declined" | "cancelled" | "expired" | "refunded";
    /** What it needed from the user, or would have. */ tier: "auto" | "confirm" | "strong"; reasons: Schemas["Reason"][]; amountMinor: number; refundedMinor: number;
    /** Refunded besides, as in the provider's dashboard. */ refundedOutsideMinor?: number; disputes?: Schemas["Dispute"][]; currency: string; userId: string | null; agentId: string; agentName?: string; merchantId: string; merchantName?: string; reference?: string; quoteId?: string; mandateId?: string;
    /** The amount in the user's words, where it differs from the agent's. */ said?: Schemas["StatedAmount"];
    /** Where the user can answer. The link itself carries no authority. */ approvalUrl?: string;
    /** Until when the user can answer. */ expiresAt?: string;
    /** The rejected payment whose merchant the user added to make this one. */ follows?: string;
    /** The payment made when the user added this one's merchant. */ followedBy?: string; provider?: string;
    /** True when the money is not real. */ sandbox?: boolean; providerRef?: string;
    /** The provider's reason for declining. */ providerCode?: string;
    /** The provider has not said whether it charged. Do not pay another way. */ outcomeUnknown?: boolean; traceId: string; createdAt: string;
    /** For the user alone: the provider's page on which to finish. */ actionUrl?: string;
    /** For the user alone: their words. */ utterance?: string;
    /** For the user alone: the assistant's messages that those words answered. */ shown?: string;
    /** For the user alone: the quote's items. */ items?: unknown[]; };
  PaymentConfirmation: {
    /** The user's passkey, PIN or authenticator code, where the step needs one. */ factor?: Schemas["FactorProof"];
    /** As the user saw it. */ amountMinor: number;
    /** As the user saw it. */ currency: string;
    /** As the user saw it. */ merchantId: string; };
  PaymentMethod: {
    /** `sandbox`, `external`, or a provider that the deployment is configured for. */ provider: string;
    /** The provider's reference to the saved method. Never a card number. */ method?: string;
    /** The provider's reference to the user. */ customer?: string; };
  PaymentRules: {
    /** A currency that is not here cannot be paid in. */ currencies?: { [key: string]: Schemas["CurrencyRules"]; }; velocity?: Schemas["VelocityRules"]; categories?: Schemas["CategoryRules"]; night?: Schemas["NightHours"]; confirmation?: Schemas["ConfirmationRules"]; external?: Schemas["CheckoutRules"]; };
  PaymentStep: {
    /** The type of the event. */ type: string; at: string; actor: Schemas["Actor"][]; amountMinor?: number; currency?: string; refundId?: string;
    /** An alert's code, or the provider's. */ code?: string; };
  PeriodReport: { period: string; unit: "day" | "month"; fromDate: string; toDate: string; timeZone: string; closedAt: string; closedBy?: Schemas["Actor"]; chartVersion: number; live: Schemas["BookReport"];
    /** Money that is not real. */ sandbox: Schemas["BookReport"]; };
  PermissionNode: { title?: Schemas["Titles"];
    /** Sensitivity. The parent's by default. */ level?: number;
    /** The parent's by default. */ owner?: "user" | "organisation";
    /** Whether a write or an execute can be undone. The parent's by default. */ reversible?: boolean;
    /** How long a grant lasts from its first use. */ maxUseSeconds?: number;
    /** False shuts out the allows above this node, but never a deny. */ inherit?: boolean; rules?: Schemas["NodeRule"][];
    /** Offers answers and aggregates. */ measure?: Schemas["NodeMeasure"];
    /** Offers a generalised value. */ generalise?: "age_band" | "city" | "masked_phone" | "masked_email"; };
  PolicyContext: {
    /** The author's. */ reason?: string;
    /** The sections that a PUT sent. */ replace?: { [key: string]: unknown; };
    /** The nodes and purposes that a PATCH sent. */ put?: { [key: string]: unknown; }; remove?: { [key: string]: unknown; }; };
  PolicyDraft: {
    /** Sections of the policy, as in its PUT. Each replaces its namesake in the version in force. */ document: { [key: string]: unknown; }; };
  PolicyOverview: { kind: "payments" | "access"; inForce: Schemas["PolicyVersionSummary"]; candidate: Schemas["PolicyVersionSummary"] | null;
    /** Where a rollback would usually go: out of a rollout, or to before the last change. */ rollbackVersion: number | null; };
  PolicyReview: {
    /** The version in force, which it was compared with. */ baseVersion: number; valid: boolean; errors: string[];
    /** What is allowed, but is often a mistake. */ warnings: string[]; changes: Schemas["ValueChange"][]; };
  PolicyRollout: { agents: string[]; percent: number; };
  PolicyStaging: {
    /** Sections of the policy, as in its PUT. Each replaces its namesake in the version in force. Without it, only the rollout changes. */ document?: { [key: string]: unknown; };
    /** Without it, the candidate runs in shadow and decides nothing. */ rollout?: Schemas["RolloutChoice"]; };
  PolicyTurn: { status: "in_force" | "rollout" | "shadow" | "superseded" | "withdrawn"; rollout?: Schemas["PolicyRollout"]; at: string; actor: Schemas["Actor"][]; traceId: string; };
  PolicyVersionDetail: { version: number; status: "in_force" | "rollout" | "shadow" | "superseded" | "withdrawn"; rollout?: Schemas["PolicyRollout"];
    /** The version in force when it was written. */ baseVersion?: number;
    /** For a rollback, the version that it went back to. */ restores?: number; createdAt: string;
    /** Each status that it has had, oldest first. */ history: Schemas["PolicyTurn"][]; document: { [key: string]: unknown; };
    /** From its base. */ changes: Schemas["ValueChange"][]; };
  PolicyVersionSummary: { version: number; status: "in_force" | "rollout" | "shadow" | "superseded" | "withdrawn"; rollout?: Schemas["PolicyRollout"];
    /** The version in force when it was written. */ baseVersion?: number;
    /** For a rollback, the version that it went back to. */ restores?: number; createdAt: string;
    /** Each status that it has had, oldest first. */ history: Schemas["PolicyTurn"][]; };
  Probe: { status: "ok"; };
  Problem: { type: string; title: string; status: number;
    /** Stable, for programs. */ code: string;
    /** The cause, for people. */ detail: string; };
  ProjectionLag: { name: string; rebuilding: boolean; lagCommits: number; lagSeconds: number; };
  ProvenCommit: { index: number; format: number; stream: string; revision: number; eventCount: number; previousHash: string; hash: string;
    /** As stored: JSON lines, the context and then the events. Personal content stays sealed. */ body: string; proof: string[]; };
  Quote: { id: string; merchantId: string; amountMinor: number; currency: string; expiresAt: string; };
  ReachableStores: { log: boolean; vault: boolean; readModels: boolean; };
  ReadyCondition: { name: string; met: boolean; };
  Reason: { code: string;
    /** In the user's language, ready to be relayed. */ message: string; };
  ReconciledTotal: { subject: "payment" | "refund"; currency: string; count: number; amountMinor: number; };
  Reconciliation: { id: string; status: "running" | "finished" | "failed"; trigger: "request" | "schedule" | "statement"; provider: string; account: string;
    /** True when the money is not real. */ sandbox: boolean; from: string; to: string; requestedBy: Schemas["Actor"]; requestedAt: string; endedAt?: string; report?: Schemas["ReconciliationReport"]; failure?: string; };
  ReconciliationReport: { matched: Schemas["ReconciledTotal"][];
    /** Paid, and not yet due on any imported statement. */ inTransit: Schemas["ReconciledTotal"][];
    /** Outcomes that the provider has still not given. */ unknown: Schemas["ReconciledTotal"][];
    /** Unknown outcomes that this run settled. */ settled: number;
    /** How many of each kind it found, new or not. */ breaks: { [key: string]: unknown; };
    /** The host's other sales on the same account. */ otherSales: Schemas["OtherSales"]; };
  RecordedEvent: { type: string; revision: number; at: string; actor: Schemas["Actor"][]; traceId: string; };
  Redelivered: { count: number; };
  Redemption: { authorization: string;
    /** As you are about to charge it. */ merchantId: string;
    /** As you are about to charge it. */ amountMinor: number;
    /** As you are about to charge it. */ currency: string; };
  Refund: { id: string; status: "needs_approval" | "processing" | "refunded" | "failed" | "declined"; paymentId: string; amountMinor: number; currency: string;
    /** For the user, and for finance through the route that records the reading. */ reason?: string; requestedBy: Schemas["Actor"]; approvedBy: Schemas["Actor"][]; provider?: string;
    /** True when the money is not real. */ sandbox?: boolean; providerRef?: string;
    /** The provider's reason for failing. */ providerCode?: string; outcomeUnknown?: boolean;
    /** True once it is no longer retried, until the provider is known not to have made it. */ cancelling?: boolean; createdAt: string; };
  ReleasedField: { field: string; form: "raw" | "generalised" | "aggregate" | "answer"; grantId?: string;
    /** The dates that were read, which a grant may have narrowed. */ from?: string; to?: string; source?: string;
    /** True when the data is made up. */ sample: boolean;
    /** Why there is no value. */ missing?: string;
    /** What the source leaves out of this field, for everyone. */ caveat?: string; };
  Remaining: { dailyMinor: number; monthlyMinor: number;
    /** What can still be paid today without asking. */ autoDailyMinor: number; };
  Removals: { nodes?: string[]; purposes?: string[]; };
  ReplayFault: { kind: "differs" | "refused" | "failed" | "unknown_command" | "policy_not_in_force" | "broken_chain"; detail: string; changes?: Schemas["ValueChange"][]; };
  ReportedBreaks: { provider: string; kind: string;
    /** When the period closed. */ status: string; currency: string; count: number; differenceMinor: number; };
  ReportedFees: { amountMinor: number; currency: string; };
  RetriedJobs: { retried: number; };
  RetrievedDocument: { id: string;
    /** The nodes whose data it holds, beside its stored label. */ labels?: string[];
    /** The id of the user whom it is about. */ subject?: string; };
  RetrievedDocuments: {
    /** For a caller without a task token. */ taskId?: string;
    /** With it, a missing consent is asked for. */ reason?: string; documents: Schemas["RetrievedDocument"][]; };
  RolloutChoice: {
    /** It decides for these agents, whoever the user. */ agents?: string[];
    /** And for this share of users, whichever the agent. */ percent?: number; };
  SandboxCharge: { paymentId: string; merchantId: string; amountMinor: number; refundedMinor: number; currency: string; chargedAt: string; };
  ScreeningRules: { levels?: { [key: string]: number; }; termLists?: { [key: string]: Schemas["TermList"]; }; audiences?: { [key: string]: Schemas["AudienceRules"]; }; thresholds?: Schemas["ConfidenceThresholds"];
    /** A node that the tree lacks is open to nobody. */ labelNodes?: { [key: string]: string; }; };
  SecretRotation: {
    /** How long the old secret signs too. A day by default; 0 for one that has leaked. */ overlapSeconds?: number; };
  ServiceHealth: { ready: boolean;
    /** Why it is not ready, and any fault of the archive. */ problems: string[];
    /** It is ready when all are met. */ conditions: Schemas["ReadyCondition"][]; stores: Schemas["ReachableStores"]; clock: Schemas["InstanceClock"];
    /** Those with an altered, missing or unreadable commit. */ damagedStreams: number | null;
    /** It is ready without its archive. Null when the log cannot be read. */ archiveReadable: boolean | null; pausedAt: string | null;
    /** Restored, and not yet compared with the providers. */ restoreUnchecked: boolean;
    /** Null when it cannot be read. */ projections: Schemas["ProjectionLag"][] | null;
    /** Null when it cannot be read. */ unknownOutcomes: Schemas["UnknownPayments"] | null;
    /** Null when it cannot be read. */ verification: Schemas["LogVerification"] | null; };
  Session: {
    /** The user's bearer credential. Never give it, or the URL, to an agent. */ token: string;
    /** Signs one browser in. Under PAGES_URL it is your page, with the token in its fragment. */ url: string; expiresAt: string; };
  SignInMethods: {
    /** The host's sign-in page for users. Add `returnTo`, the path to come back to. */ loginUrl?: string;
    /** Passkeys work only on pages of this origin. */ passkeyOrigin: string;
    /** Where staff begin to sign in through OpenID Connect. It takes a `returnTo` too. */ oidcUrl?: string; };
  SignedReceipt: { subject: string;
    /** A signed note. */ checkpoint: string;
    /** A signed note, which says that no commit is left out. */ statement: string; commits: Schemas["ProvenCommit"][]; };
  SingleCheck: {
    /** For a caller without a task token. */ taskId?: string;
    /** With it, a missing consent is asked for. */ reason?: string; node: string;
    /** `read` by default. */ operation?: "read" | "write" | "execute"; };
  SourceLink: {
    /** What the source calls the user: a Patient's id, or the key of their rows. Stored sealed. */ sourceId: string; };
  Spending: { userId: string | null;
    /** The first date of the user's day or month. */ date: string; currency: string;
    /** What counts against the limits: refunds are not subtracted. */ amountMinor: number;
    /** The part of it that is not real money. */ sandboxMinor: number; payments: number; };
  StaffCredential: {
    /** An admin, finance, auditor or reviewer key. */ key: string; };
  StaffProfile: {
    /** As the log names them. */ id: string; name: string;
    /** The first of `roles`. */ role: "admin" | "finance" | "auditor" | "reviewer";
    /** A key has one. An identity provider may give several. */ roles: ("admin" | "finance" | "auditor" | "reviewer")[]; method: "key" | "oidc";
    /** Absent for a bearer key, which is no session. */ expiresAt?: string; };
  StatedAmount: {
    /** A decimal, in major units. */ value: string; currency: string | null; };
  Statement: { id: string;
    /** Importing the file again completes it. */ status: "imported" | "incomplete"; provider: string; account: string;
    /** True when the money is not real. */ sandbox: boolean; format?: string;
    /** SHA-256 of the file. */ digest?: string;
    /** The start of the time that it covers. */ from?: string; to?: string;
    /** Set on a bill that was fetched from the provider. */ billDay?: string; rowCount: number;
    /** The rows that no other statement had. */ newRows?: number;
    /** By currency and kind. */ totals: Record<string, unknown>[]; warnings: Record<string, unknown>[]; importedBy: Schemas["Actor"]; startedAt: string;
    /** The run that compares and books its rows. */ reconciliationId?: string; };
  StepReading: {
    /** Why you need to read it. It is recorded. */ reason: string; };
  SuggestedFields: { fields: string[];
    /** Empty when no model was asked. */ layers: ("rules" | "task_values" | "model" | "person")[]; };
  Task: { id: string; status: "live" | "ended" | "expired";
    /** Null for the organisation's. */ userId: string | null; agentId: string; purpose: string; fields?: string[]; mounts: string[]; payments: boolean; parentId?: string;
    /** Who acts, then each one that it acts for. */ actor: Schemas["Actor"][];
    /** The downstream service that its token is for. */ audience?: string; traceId: string; createdAt: string; expiresAt: string; };
  TaskAndToken: { id: string; status: "live" | "ended" | "expired";
    /** Null for the organisation's. */ userId: string | null; agentId: string; purpose: string; fields?: string[]; mounts: string[]; payments: boolean; parentId?: string;
    /** Who acts, then each one that it acts for. */ actor: Schemas["Actor"][];
    /** The downstream service that its token is for. */ audience?: string; traceId: string; createdAt: string; expiresAt: string;
    /** All that the agent is given. */ token: string; tokenExpiresAt: string; };
  TaskDescription: {
    /** The user's last words by default. */ description?: string; };
  TaskField: { field: string; title?: string;
    /** To read the raw values of all dates. */ needsConsent: boolean;
    /** The options of a read that it offers. */ lesserForms: ("question" | "aggregate" | "generalise")[]; };
  TermList: { level: number; terms: string[]; };
  Titles: { en?: string; zh?: string; };
  TokenExchange: {
    /** Ignored: the bearer credential says who is calling. */ client_id?: string;
    /** urn:ietf:params:oauth:grant-type:token-exchange */ grant_type: string;
    /** A task token. */ subject_token: string; subject_token_type: "urn:ietf:params:oauth:token-type:access_token" | "urn:ietf:params:oauth:token-type:jwt"; requested_token_type?: "urn:ietf:params:oauth:token-type:access_token" | "urn:ietf:params:oauth:token-type:jwt";
    /** The service that the new token is for. */ audience: string;
    /** Fields or nodes, separated by spaces. By default the task's. */ scope?: string; };
  TokenLifetime: {
    /** 600 by default. */ tokenSeconds?: number; };
  TokenQuestion: {
    /** Ignored: the bearer credential says who is calling. */ client_id?: string; token: string;
    /** Ignored. */ token_type_hint?: string; };
  TokenStatus: { active: boolean; token_type?: "Bearer";
    /** The host's id for the user. */ username?: string; iss?: string;
    /** The user's pseudonym. */ sub?: string;
    /** Check that it names your service. */ aud?: string; iat?: number; exp?: number; jti?: string;
    /** The actor chain, as in RFC 8693. */ act?: { [key: string]: unknown; }; scope?: string; task_id?: string; trace_id?: string; purpose?: string; };
  TraceExtent: { commits: number;
    /** More than one means that the trace concerns several users, or the organisation too. */ streams: number; };
  TraceStep: { id: string; taskId: string; kind: "query" | "retrieval" | "context" | "selection" | "output"; sources: string[]; model?: string;
    /** Only through the route that records the reading. */ text?: string;
    /** Only through the route that records the reading. */ reason?: string; };
  TracedEvent: { type: string; revision: number; at: string; actor: Schemas["Actor"][]; traceId: string; stream: string; };
  TrialBalance: { book: "live" | "sandbox"; chartVersion: number; accounts: Schemas["AccountBalance"][]; movements: Schemas["MovementTotal"][]; };
  UnknownPayments: { count: number; oldestSeconds: number; };
  UnsealedItem: {
    /** The event's. */ type: string; stream: string; revision: number; at: string; field: string; text?: string;
    /** In place of `text`, for what has a structure. */ json?: { [key: string]: unknown; } | unknown[];
    /** Why it has neither. */ withheld?: "erased" | "not_offered"; };
  Unsealing: { id: string; status: "pending" | "approved" | "declined" | "revoked" | "expired"; traceId: string;
    /** When it was asked for. */ extent: Schemas["TraceExtent"]; reason: string; minutes: number; requestedBy: Schemas["Actor"]; approvedBy?: Schemas["Actor"]; endedBy?: Schemas["Actor"]; reads: number; createdAt: string;
    /** Of the request while it waits, and then of the approval. */ expiresAt: string; };
  User: { id: string; timeZone: string; currencies: string[]; paymentsEnabled: boolean; language?: "en" | "zh"; };
  UserChanges: {
    /** UTC for a new user. */ timeZone?: string;
    /** None for a new user. */ currencies?: ("AED" | "AFN" | "ALL" | "AMD" | "ANG" | "AOA" | "ARS" | "AUD" | "AWG" | "AZN" | "BAM" | "BBD" | "BDT" | "BGN" | "BHD" | "BIF" | "BMD" | "BND" | "BOB" | "BOV" | "BRL" | "BSD" | "BTN" | "BWP" | "BYN" | "BZD" | "CAD" | "CDF" | "CHE" | "CHF" | "CHW" | "CLF" | "CLP" | "CNY" | "COP" | "COU" | "CRC" | "CUC" | "CUP" | "CVE" | "CZK" | "DJF" | "DKK" | "DOP" | "DZD" | "EGP" | "ERN" | "ETB" | "EUR" | "FJD" | "FKP" | "GBP" | "GEL" | "GHS" | "GIP" | "GMD" | "GNF" | "GTQ" | "GYD" | "HKD" | "HNL" | "HTG" | "HUF" | "IDR" | "ILS" | "INR" | "IQD" | "IRR" | "ISK" | "JMD" | "JOD" | "JPY" | "KES" | "KGS" | "KHR" | "KMF" | "KPW" | "KRW" | "KWD" | "KYD" | "KZT" | "LAK" | "LBP" | "LKR" | "LRD" | "LSL" | "LYD" | "MAD" | "MDL" | "MGA" | "MKD" | "MMK" | "MNT" | "MOP" | "MRU" | "MUR" | "MVR" | "MWK" | "MXN" | "MXV" | "MYR" | "MZN" | "NAD" | "NGN" | "NIO" | "NOK" | "NPR" | "NZD" | "OMR" | "PAB" | "PEN" | "PGK" | "PHP" | "PKR" | "PLN" | "PYG" | "QAR" | "RON" | "RSD" | "RUB" | "RWF" | "SAR" | "SBD" | "SCR" | "SDG" | "SEK" | "SGD" | "SHP" | "SLE" | "SOS" | "SRD" | "SSP" | "STN" | "SVC" | "SYP" | "SZL" | "THB" | "TJS" | "TMT" | "TND" | "TOP" | "TRY" | "TTD" | "TWD" | "TZS" | "UAH" | "UGX" | "USD" | "USN" | "UYI" | "UYU" | "UYW" | "UZS" | "VED" | "VES" | "VND" | "VUV" | "WST" | "XAF" | "XCD" | "XOF" | "XPF" | "YER" | "ZAR" | "ZMW" | "ZWG")[];
    /** False for a new user. */ paymentsEnabled?: boolean;
    /** Without it, reasons are in the language of their words. */ language?: "en" | "zh"; };
  UserCredential: {
    /** What follows `#session=` in a session's `url`. It works once. */ code?: string;
    /** Or else the answer to a sign-in challenge. */ credential?: { [key: string]: unknown; }; };
  UserLimits: { paymentsEnabled: boolean; frozen: boolean; dayEndsAt: string; monthEndsAt: string; currencies: Schemas["CurrencyLimits"][]; };
  UserSource: { name: string;
    /** True when its data is made up. */ sample: boolean;
    /** Whether it knows who the user is. */ linked: boolean; };
  ValueChange: {
    /** The keys that lead to the value. */ path: string[];
    /** Absent when the value is added. */ before?: string | number | boolean | unknown[] | { [key: string]: unknown; };
    /** Absent when the value is removed. */ after?: string | number | boolean | unknown[] | { [key: string]: unknown; }; };
  VelocityRules: { perMinute: number; perDay: number; };
  VersionChoice: { version: number; };
  WaitingRequest: { id: string; approver: "user" | "reviewer"; fields: string[];
    /** What approving it consents to. */ statement: string; approvalUrl: string; };
  Webhook: { id: string; name: string;
    /** The URL's scheme, host and port. */ origin: string;
    /** For admins alone. */ url?: string; kinds: ("confirmation_needed" | "action_needed" | "authorization_ready" | "payment_made" | "payment_failed" | "payment_rejected" | "payment_declined" | "payment_expired" | "payment_cancelled" | "refund_approval_needed" | "refund_requested" | "refund_made" | "refund_failed" | "refund_declined" | "dispute_opened" | "dispute_closed" | "alert" | "mandate_proposed" | "mandate_granted" | "mandate_declined" | "mandate_revoked" | "consent_needed" | "review_needed" | "consent_granted" | "consent_declined" | "grant_revoked" | "user_erased" | "factor_reset_requested" | "factor_reset_cancelled" | "break_raised" | "break_cleared" | "break_resolved")[]; enabled: boolean;
    /** `endpoint` when it answered 410. */ disabledBy?: "admin" | "endpoint";
    /** Until then, the secret before this one signs too. */ previousSecretUntil?: string;
    /** Deliveries that will be tried again. */ pending: number;
    /** Deliveries that were given up. */ failed: number;
    /** What happened up to then is in its list of deliveries. */ reachedAt: string; createdAt: string; };
  WebhookChanges: {
    /** What is still pending goes to the new URL. */ url?: string; name?: string; kinds?: ("confirmation_needed" | "action_needed" | "authorization_ready" | "payment_made" | "payment_failed" | "payment_rejected" | "payment_declined" | "payment_expired" | "payment_cancelled" | "refund_approval_needed" | "refund_requested" | "refund_made" | "refund_failed" | "refund_declined" | "dispute_opened" | "dispute_closed" | "alert" | "mandate_proposed" | "mandate_granted" | "mandate_declined" | "mandate_revoked" | "consent_needed" | "review_needed" | "consent_granted" | "consent_declined" | "grant_revoked" | "user_erased" | "factor_reset_requested" | "factor_reset_cancelled" | "break_raised" | "break_cleared" | "break_resolved")[]; };
  WebhookDelivery: {
    /** The notice's id, and the `webhook-id` header. */ id: string; kind: "confirmation_needed" | "action_needed" | "authorization_ready" | "payment_made" | "payment_failed" | "payment_rejected" | "payment_declined" | "payment_expired" | "payment_cancelled" | "refund_approval_needed" | "refund_requested" | "refund_made" | "refund_failed" | "refund_declined" | "dispute_opened" | "dispute_closed" | "alert" | "mandate_proposed" | "mandate_granted" | "mandate_declined" | "mandate_revoked" | "consent_needed" | "review_needed" | "consent_granted" | "consent_declined" | "grant_revoked" | "user_erased" | "factor_reset_requested" | "factor_reset_cancelled" | "break_raised" | "break_cleared" | "break_resolved"; subjectId: string; status: "pending" | "delivered" | "failed"; attempts: number;
    /** Of the last attempt. */ outcome?: "delivered" | "refused" | "redirected" | "timed_out" | "unreachable" | "address_not_allowed" | "notice_lost"; responseStatus?: number;
    /** Such as ECONNREFUSED. */ errorCode?: string; attemptedAt?: string; nextAttemptAt?: string; createdAt: string; };
  WebhookPing: { outcome: "delivered" | "refused" | "redirected" | "timed_out" | "unreachable" | "address_not_allowed" | "notice_lost"; responseStatus?: number;
    /** Such as ECONNREFUSED. */ errorCode?: string; };
  WebhookWithSecret: { id: string; name: string;
    /** The URL's scheme, host and port. */ origin: string;
    /** For admins alone. */ url?: string; kinds: ("confirmation_needed" | "action_needed" | "authorization_ready" | "payment_made" | "payment_failed" | "payment_rejected" | "payment_declined" | "payment_expired" | "payment_cancelled" | "refund_approval_needed" | "refund_requested" | "refund_made" | "refund_failed" | "refund_declined" | "dispute_opened" | "dispute_closed" | "alert" | "mandate_proposed" | "mandate_granted" | "mandate_declined" | "mandate_revoked" | "consent_needed" | "review_needed" | "consent_granted" | "consent_declined" | "grant_revoked" | "user_erased" | "factor_reset_requested" | "factor_reset_cancelled" | "break_raised" | "break_cleared" | "break_resolved")[]; enabled: boolean;
    /** `endpoint` when it answered 410. */ disabledBy?: "admin" | "endpoint";
    /** Until then, the secret before this one signs too. */ previousSecretUntil?: string;
    /** Deliveries that will be tried again. */ pending: number;
    /** Deliveries that were given up. */ failed: number;
    /** What happened up to then is in its list of deliveries. */ reachedAt: string; createdAt: string;
    /** Shown only this once. */ secret: string; };
  WholeAdjustment: {
    /** The account that takes the other side. */ against: "merchant_payable" | "provider_fees" | "other_sales" | "write_offs" | "suspense"; };
  WithFactor: {
    /** The user's passkey, PIN or authenticator code, where the step needs one. */ factor?: Schemas["FactorProof"]; };
  WithheldField: { field: string; code: string; message: string; };
}

export interface Operations {
  /** Show or answer the sandbox's stand-in for 3-D Secure: `GET /v1/sandbox/challenges/{token}` */ answerSandboxChallenge: { path: { token: string; }; query?: { answer?: "pass" | "fail"; }; reply: string; };
  /** Append the user's words to a task: `POST /v1/tasks/{id}/utterances` */ appendUtterance: { path: { id: string; }; body: Schemas["NewUtterance"]; idempotencyKey?: string; reply: Schemas["Task"]; };
  /** Approve a request, or part of it: `POST /v1/consent-requests/{id}/approve` */ approveConsentRequest: { path: { id: string; }; body: Schemas["ConsentApproval"]; reply: Schemas["Grant"]; };
  /** Approve a refund that waits: `POST /v1/refunds/{id}/approve` */ approveRefund: { path: { id: string; }; reply: Schemas["Refund"]; };
  /** Approve another principal's request to unseal: `POST /v1/audit/unsealings/{id}/approve` */ approveUnsealing: { path: { id: string; }; reply: Schemas["Unsealing"]; };
  /** Attach the user's way of paying: `PUT /v1/users/{id}/payment-method` */ attachPaymentMethod: { path: { id: string; }; body: Schemas["PaymentMethod"]; reply: null; };
  /** List the past decisions that a draft would change: `POST /v1/policy/{kind}/backtest` */ backtestPolicy: { path: { kind: string; }; body?: Schemas["BacktestRequest"]; reply: Schemas["Backtest"]; };
  /** Get the options for creating a passkey: `POST /v1/me/factors/passkey-setup` */ beginPasskey: { reply: Schemas["PasskeyOptions"]; };
  /** Get a secret for an authenticator app: `POST /v1/me/factors/totp-setup` */ beginTotp: { reply: Schemas["AuthenticatorSetup"]; };
  /** Cancel a reset, with one of the factors that it would end: `POST /v1/me/factor-reset/cancel` */ cancelFactorReset: { body?: Schemas["WithFactor"]; reply: null; };
  /** Cancel a payment that waits for the user or for the checkout: `POST /v1/payments/{id}/cancel` */ cancelPayment: { path: { id: string; }; reply: Schemas["Payment"]; };
  /** Stop retrying a refund that its provider has not accepted: `POST /v1/refunds/{id}/cancel` */ cancelRefund: { path: { id: string; }; reply: Schemas["Refund"]; };
  /** Get a challenge for a passkey, bound to what is on the screen: `POST /v1/me/passkey-challenges` */ challengePasskey: { body: Schemas["PasskeySubject"]; reply: Schemas["PasskeyOptions"]; };
  /** Get a challenge for signing in with a passkey: `POST /v1/sign-in/passkey-challenges` */ challengeSignIn: { reply: Schemas["PasskeyOptions"]; };
  /** Add, replace or remove single nodes and purposes: `PATCH /v1/policy/access` */ changeAccessPolicy: { body?: Schemas["AccessRulesChange"]; reply: Schemas["AccessRules"]; };
  /** Change a webhook's URL, name or kinds: `PATCH /v1/webhooks/{id}` */ changeWebhook: { path: { id: string; }; body?: Schemas["WebhookChanges"]; reply: Schemas["Webhook"]; };
  /** Ask whether a task may use a node: `POST /v1/access/check` */ checkAccess: { body: Schemas["SingleCheck"]; reply: Schemas["CheckOutcome"]; };
  /** Ask about several nodes at once: `POST /v1/access/checks` */ checkAccesses: { body: Schemas["BatchOfChecks"]; reply: Schemas["CheckOutcomes"]; };
  /** Check that the process is alive: `GET /healthz` */ checkAlive: { reply: Schemas["Probe"]; };
  /** Check that the instance can take commands: `GET /readyz` */ checkReady: { reply: Schemas["Probe"]; };
  /** Add or block a merchant for myself: `PUT /v1/me/merchants/{id}` */ chooseMerchant: { path: { id: string; }; body: Schemas["MerchantChange"]; reply: null; };
  /** Close a day or a month: `POST /v1/journal/periods/{period}/close` */ closePeriod: { path: { period: string; }; reply: Schemas["PeriodReport"]; };
  /** End all of a user's sessions: `DELETE /v1/users/{id}/sessions` */ closeSessions: { path: { id: string; }; reply: null; };
  /** End all of a staff member's sessions: `DELETE /v1/console/members/{id}/sessions` */ closeStaffSessions: { path: { id: string; }; reply: null; };
  /** Confirm a payment: `POST /v1/payments/{id}/confirm` */ confirmPayment: { path: { id: string; }; body: Schemas["PaymentConfirmation"]; reply: Schemas["Payment"]; };
  /** Send notices to a URL from now on: `POST /v1/webhooks` */ createWebhook: { body: Schemas["NewWebhook"]; reply: Schemas["WebhookWithSecret"]; };
  /** Name restricted values that the task got other than by a read: `POST /v1/tasks/{id}/given-values` */ declareGivenValues: { path: { id: string; }; body: Schemas["GivenValues"]; reply: null; };
  /** Decline a request: `POST /v1/consent-requests/{id}/decline` */ declineConsentRequest: { path: { id: string; }; reply: Schemas["ConsentRequest"]; };
  /** Decline a payment: `POST /v1/payments/{id}/decline` */ declinePayment: { path: { id: string; }; reply: Schemas["Payment"]; };
  /** Decline a refund that waits: `POST /v1/refunds/{id}/decline` */ declineRefund: { path: { id: string; }; reply: Schemas["Refund"]; };
  /** Leave the user with no way of paying: `DELETE /v1/users/{id}/payment-method` */ detachPaymentMethod: { path: { id: string; }; reply: null; };
  /** Validate a draft, and compare it with the version in force: `POST /v1/policy/{kind}/diff` */ diffPolicy: { path: { kind: string; }; body: Schemas["PolicyDraft"]; reply: Schemas["PolicyReview"]; };
  /** Throw an agent's kill switch: `POST /v1/agents/{id}/disable` */ disableAgent: { path: { id: string; }; reply: Schemas["Agent"]; };
  /** Hold back what a webhook would be sent: `POST /v1/webhooks/{id}/disable` */ disableWebhook: { path: { id: string; }; reply: Schemas["Webhook"]; };
  /** See what would happen to a payment, moving and recording nothing: `POST /v1/payments/dry-run` */ dryRunPayment: { body: Schemas["NewPayment"]; reply: Schemas["DryRunResult"]; };
  /** Switch an agent back on: `POST /v1/agents/{id}/enable` */ enableAgent: { path: { id: string; }; reply: Schemas["Agent"]; };
  /** Send again, starting with what was held back: `POST /v1/webhooks/{id}/enable` */ enableWebhook: { path: { id: string; }; reply: Schemas["Webhook"]; };
  /** End a task, with its sub-tasks, its tokens and all that was granted to it: `POST /v1/tasks/{id}/end` */ endTask: { path: { id: string; }; reply: Schemas["Task"]; };
  /** Decline a request to unseal, or revoke its approval: `POST /v1/audit/unsealings/{id}/end` */ endUnsealing: { path: { id: string; }; reply: Schemas["Unsealing"]; };
  /** Enrol a factor: `POST /v1/me/factors` */ enrolFactor: { body: Schemas["FactorEnrolment"]; reply: Schemas["EnrolledFactor"]; };
  /** Exchange a task token for one that a downstream service accepts (RFC 8693): `POST /v1/oauth/token` */ exchangeToken: { body: Schemas["TokenExchange"]; reply: Schemas["ExchangedToken"]; };
  /** Show the path and the rule that decide an access: `POST /v1/access/explain` */ explainAccess: { body: Schemas["ExplainRequest"]; reply: Schemas["Explanation"]; };
  /** Explain why a payment was, or was not, paid: `GET /v1/audit/payments/{id}/explanation` */ explainPayment: { path: { id: string; }; reply: Schemas["ExplainedPayment"]; };
  /** Export accesses to my data as FHIR R4 AuditEvent: `GET /v1/me/fhir/AuditEvent` */ exportAuditEvents: { query?: { cursor?: string; limit?: number; }; reply: Schemas["FhirBundle"]; };
  /** Export my grants as FHIR R4 Consent: `GET /v1/me/fhir/Consent` */ exportConsents: { query?: { cursor?: string; limit?: number; }; reply: Schemas["FhirBundle"]; };
  /** Export the journal as CSV or for hledger: `GET /v1/journal/export` */ exportJournal: { query?: { book?: "live" | "sandbox"; fromDate?: string; toDate?: string; format?: "csv" | "hledger"; }; reply: string; };
  /** Download everything that is held about me: `POST /v1/me/export` */ exportOwnData: { body?: Schemas["WithFactor"]; reply: { [key: string]: unknown; }; };
  /** Download everything that is held about a user: `POST /v1/users/{id}/export` */ exportUserData: { path: { id: string; }; reply: { [key: string]: unknown; }; };
  /** Fetch a day's bill from Alipay or the sandbox, and import it: `POST /v1/statements/fetch` */ fetchStatement: { body: Schemas["BillRequest"]; reply: Schemas["Statement"]; };
  /** Keep only the retrieved documents that a task may see: `POST /v1/access/filter` */ filterDocuments: { body: Schemas["RetrievedDocuments"]; reply: Schemas["FilteredDocuments"]; };
  /** Follow what happens, oldest first: `GET /v1/feed` */ followFeed: { query?: { cursor?: string; limit?: number; kind?: ("confirmation_needed" | "action_needed" | "authorization_ready" | "payment_made" | "payment_failed" | "payment_rejected" | "payment_declined" | "payment_expired" | "payment_cancelled" | "refund_approval_needed" | "refund_requested" | "refund_made" | "refund_failed" | "refund_declined" | "dispute_opened" | "dispute_closed" | "alert" | "mandate_proposed" | "mandate_granted" | "mandate_declined" | "mandate_revoked" | "consent_needed" | "review_needed" | "consent_granted" | "consent_declined" | "grant_revoked" | "user_erased" | "factor_reset_requested" | "factor_reset_cancelled" | "break_raised" | "break_cleared" | "break_resolved")[]; userId?: string; start?: "beginning" | "now"; waitSeconds?: number; }; reply: Schemas["FeedItems"]; };
  /** Stop everything that agents do for me: `POST /v1/me/freeze` */ freeze: { reply: null; };
  /** Get the permission tree and the purposes: `GET /v1/policy/access` */ getAccessPolicy: { reply: Schemas["AccessRules"]; };
  /** Get the public key of checkpoints and receipts: `GET /v1/audit/key` */ getAuditKey: { reply: Schemas["AuditKey"]; };
  /** Get the signed authorization for your own checkout: `GET /v1/payments/{id}/authorization` */ getAuthorization: { path: { id: string; }; reply: Schemas["Authorization"]; };
  /** Get every account's balance: `GET /v1/journal/balances` */ getBalances: { query?: { book?: "live" | "sandbox"; fromDate?: string; toDate?: string; }; reply: Schemas["TrialBalance"]; };
  /** Get a break: `GET /v1/breaks/{id}` */ getBreak: { path: { id: string; }; reply: Schemas["Break"]; };
  /** Get the books' time zone and first open day: `GET /v1/journal/calendar` */ getCalendar: { reply: Schemas["BooksCalendar"]; };
  /** Get the chart of accounts: `GET /v1/journal/chart` */ getChart: { reply: Schemas["ChartOfAccounts"]; };
  /** Get a request for consent: `GET /v1/consent-requests/{id}` */ getConsentRequest: { path: { id: string; }; reply: Schemas["ConsentRequest"]; };
  /** Get a receipt for a consent request: `GET /v1/consent-requests/{id}/receipt` */ getConsentRequestReceipt: { path: { id: string; }; query?: { since?: number; }; reply: Schemas["SignedReceipt"]; };
  /** See how far a user's erasure has got: `GET /v1/users/{id}/erasure` */ getErasure: { path: { id: string; }; reply: Schemas["Erasure"]; };
  /** See whether my factors are being reset: `GET /v1/me/factor-reset` */ getFactorReset: { reply: Schemas["FactorReset"]; };
  /** Get a receipt for a grant: `GET /v1/grants/{id}/receipt` */ getGrantReceipt: { path: { id: string; }; query?: { since?: number; }; reply: Schemas["SignedReceipt"]; };
  /** Get the health of this instance: `GET /v1/health` */ getHealth: { reply: Schemas["ServiceHealth"]; };
  /** Get an item's label: `GET /v1/labels` */ getLabel: { query: { id: string; }; reply: Schemas["LabelledItem"]; };
  /** Get a checkpoint of the whole log: `GET /v1/audit/checkpoints/latest` */ getLatestCheckpoint: { reply: Schemas["LogCheckpoint"]; };
  /** Get a user's limits and what is left of them: `GET /v1/users/{id}/limits` */ getLimits: { path: { id: string; }; reply: Schemas["UserLimits"]; };
  /** Get a mandate: `GET /v1/mandates/{id}` */ getMandate: { path: { id: string; }; reply: Schemas["Mandate"]; };
  /** Get a receipt for a mandate: `GET /v1/mandates/{id}/receipt` */ getMandateReceipt: { path: { id: string; }; query?: { since?: number; }; reply: Schemas["SignedReceipt"]; };
  /** Get a merchant: `GET /v1/merchants/{id}` */ getMerchant: { path: { id: string; }; reply: Schemas["Merchant"]; };
  /** See what my erasure is waiting for: `GET /v1/me/erasure` */ getOwnErasure: { reply: Schemas["Erasure"]; };
  /** Get my limits and what is left of them: `GET /v1/me/limits` */ getOwnLimits: { reply: Schemas["UserLimits"]; };
  /** Get my profile: `GET /v1/me` */ getOwnProfile: { reply: Schemas["User"]; };
  /** Get the task that my token is for: `GET /v1/task` */ getOwnTask: { reply: Schemas["Task"]; };
  /** Get a payment: `GET /v1/payments/{id}` */ getPayment: { path: { id: string; }; reply: Schemas["Payment"]; };
  /** Get the payment rules in force: `GET /v1/policy/payments` */ getPaymentPolicy: { reply: Schemas["PaymentRules"]; };
  /** Get a receipt for a payment: `GET /v1/payments/{id}/receipt` */ getPaymentReceipt: { path: { id: string; }; query?: { since?: number; }; reply: Schemas["SignedReceipt"]; };
  /** Get a closed period's report: `GET /v1/journal/periods/{period}` */ getPeriod: { path: { period: string; }; reply: Schemas["PeriodReport"]; };
  /** List the decisions that the candidate would have changed since it was staged: `GET /v1/policy/{kind}/candidate/shadow` */ getPolicyShadow: { path: { kind: string; }; query?: { from?: string; to?: string; userId?: string; limit?: number; }; reply: Schemas["Backtest"]; };
  /** Get the version in force and the candidate: `GET /v1/policy/{kind}/status` */ getPolicyStatus: { path: { kind: string; }; reply: Schemas["PolicyOverview"]; };
  /** Get a version, and what it changed: `GET /v1/policy/{kind}/versions/{version}` */ getPolicyVersion: { path: { kind: string; version: string; }; reply: Schemas["PolicyVersionDetail"]; };
  /** Get the public keys of the tokens that this service signs: `GET /.well-known/jwks.json` */ getPublicKeys: { reply: Schemas["KeySet"]; };
  /** Get an API key's rate limit: `GET /v1/keys/{id}/rate-limit` */ getRateLimit: { path: { id: string; }; reply: Schemas["KeyRateLimit"]; };
  /** Get a run, with its report: `GET /v1/reconciliations/{id}` */ getReconciliation: { path: { id: string; }; reply: Schemas["Reconciliation"]; };
  /** Get a refund: `GET /v1/refunds/{id}` */ getRefund: { path: { id: string; }; reply: Schemas["Refund"]; };
  /** Get the screening rules in force: `GET /v1/policy/screening` */ getScreeningPolicy: { reply: Schemas["ScreeningRules"]; };
  /** See the ways to sign in: `GET /v1/sign-in` */ getSignInMethods: { reply: Schemas["SignInMethods"]; };
  /** See who I am: `GET /v1/console/session` */ getStaffProfile: { reply: Schemas["StaffProfile"]; };
  /** Get an imported statement: `GET /v1/statements/{id}` */ getStatement: { path: { id: string; }; reply: Schemas["Statement"]; };
  /** Get a user's state by the name of their stream: `GET /v1/audit/streams/{id}/state` */ getStreamState: { path: { id: string; }; query?: { at?: string; revision?: number; }; reply: Schemas["PastUser"]; };
  /** Get a task: `GET /v1/tasks/{id}` */ getTask: { path: { id: string; }; reply: Schemas["Task"]; };
  /** Get the limits of my task's user, and what is left: `GET /v1/task/limits` */ getTaskLimits: { reply: Schemas["UserLimits"]; };
  /** Get a request to unseal: `GET /v1/audit/unsealings/{id}` */ getUnsealing: { path: { id: string; }; reply: Schemas["Unsealing"]; };
  /** Get a user: `GET /v1/users/{id}` */ getUser: { path: { id: string; }; reply: Schemas["User"]; };
  /** Get a user's state as of a moment or a revision: `GET /v1/audit/users/{id}/state` */ getUserState: { path: { id: string; }; query?: { at?: string; revision?: number; }; reply: Schemas["PastUser"]; };
  /** Get the result of the service's own check of its log: `GET /v1/audit/verification` */ getVerification: { reply: Schemas["LogVerification"]; };
  /** Get a webhook: `GET /v1/webhooks/{id}` */ getWebhook: { path: { id: string; }; reply: Schemas["Webhook"]; };
  /** Grant a mandate, with a factor: `POST /v1/mandates/{id}/confirm` */ grantMandate: { path: { id: string; }; body?: Schemas["WithFactor"]; reply: Schemas["Mandate"]; };
  /** Import a provider's statement: `POST /v1/statements` */ importStatement: { query?: { provider?: string; from?: string; to?: string; mapping?: string; timeZone?: string; dateOrder?: "dmy" | "mdy"; decimalMark?: "." | ","; encoding?: string; }; body: Blob; reply: Schemas["Statement"]; };
  /** Ask whether a task token is active (RFC 7662): `POST /v1/oauth/introspect` */ introspectToken: { body: Schemas["TokenQuestion"]; reply: Schemas["TokenStatus"]; };
  /** Issue an API key: `POST /v1/keys` */ issueKey: { body: Schemas["NewApiKey"]; reply: Schemas["IssuedApiKey"]; };
  /** Label a document as it comes in: `POST /v1/labels` */ labelItem: { body: Schemas["ItemText"]; reply: Schemas["LabelledItem"]; };
  /** Link a user to their patient or their rows in a source: `PUT /v1/users/{id}/sources/{name}` */ linkSource: { path: { id: string; name: string; }; body: Schemas["SourceLink"]; reply: null; };
  /** List agents: `GET /v1/agents` */ listAgents: { query?: { cursor?: string; limit?: number; search?: string; }; reply: { items: Schemas["Agent"][]; nextCursor: string | null; }; };
  /** Search breaks by when the money moved, newest first: `GET /v1/breaks` */ listBreaks: { query?: { cursor?: string; limit?: number; from?: string; to?: string; status?: "open" | "cleared" | "resolved"; kind?: "missing_at_provider" | "missing_in_statement" | "missing_in_ledger" | "duplicate" | "amount_differs" | "currency_differs" | "status_differs"; provider?: string; paymentId?: string; }; reply: { items: Schemas["Break"][]; nextCursor: string | null; }; };
  /** List the signed checkpoints, newest first: `GET /v1/audit/checkpoints` */ listCheckpoints: { query?: { cursor?: string; limit?: number; }; reply: { items: Schemas["LogCheckpoint"][]; nextCursor: string | null; }; };
  /** List the requests that are mine to answer, newest first: `GET /v1/consent-requests` */ listConsentRequests: { query?: { cursor?: string; limit?: number; status?: "pending" | "approved" | "declined" | "lapsed"; }; reply: { items: Schemas["ConsentRequest"][]; nextCursor: string | null; }; };
  /** List erasures: `GET /v1/erasures` */ listErasures: { query?: { cursor?: string; limit?: number; from?: string; to?: string; status?: "deferred" | "erasing" | "erased"; }; reply: { items: Schemas["ListedErasure"][]; nextCursor: string | null; }; };
  /** List my factors: `GET /v1/me/factors` */ listFactors: { reply: { items: Schemas["EnrolledFactor"][]; nextCursor: string | null; }; };
  /** List the jobs that have used up their attempts: `GET /v1/jobs/failed` */ listFailedJobs: { query?: { cursor?: string; limit?: number; }; reply: { items: Schemas["FailedJob"][]; nextCursor: string | null; }; };
  /** List my grants, newest first: `GET /v1/grants` */ listGrants: { query?: { cursor?: string; limit?: number; status?: "active" | "revoked" | "ended"; }; reply: { items: Schemas["Grant"][]; nextCursor: string | null; }; };
  /** List totals by day, merchant, agent or user: `GET /v1/journal/totals` */ listJournalTotals: { query: { cursor?: string; limit?: number; by: "day" | "merchant" | "agent" | "user"; id?: string; book?: "live" | "sandbox"; fromDate?: string; toDate?: string; }; reply: { items: Schemas["JournalTotals"][]; nextCursor: string | null; }; };
  /** List API keys: `GET /v1/keys` */ listKeys: { query?: { cursor?: string; limit?: number; }; reply: { items: Schemas["ApiKey"][]; nextCursor: string | null; }; };
  /** List the items that wait for a label, oldest first: `GET /v1/labels/queue` */ listLabelQueue: { query?: { cursor?: string; limit?: number; }; reply: { items: Schemas["LabelledItem"][]; nextCursor: string | null; }; };
  /** List legal holds: `GET /v1/legal-holds` */ listLegalHolds: { query?: { cursor?: string; limit?: number; from?: string; to?: string; userId?: string; status?: "active" | "released"; }; reply: { items: Schemas["LegalHold"][]; nextCursor: string | null; }; };
  /** List a user's mandates, newest first: `GET /v1/users/{id}/mandates` */ listMandates: { path: { id: string; }; reply: { items: Schemas["Mandate"][]; nextCursor: string | null; }; };
  /** List merchants: `GET /v1/merchants` */ listMerchants: { query?: { cursor?: string; limit?: number; search?: string; }; reply: { items: Schemas["Merchant"][]; nextCursor: string | null; }; };
  /** List who read what of mine and why, newest first: `GET /v1/me/accesses` */ listOwnAccesses: { query?: { cursor?: string; limit?: number; from?: string; to?: string; field?: string; agentId?: string; outcome?: "released" | "denied"; }; reply: { items: Schemas["DataAccess"][]; nextCursor: string | null; }; };
  /** List my mandates, newest first: `GET /v1/me/mandates` */ listOwnMandates: { reply: { items: Schemas["Mandate"][]; nextCursor: string | null; }; };
  /** List the merchants that I have added or blocked: `GET /v1/me/merchants` */ listOwnMerchants: { reply: { items: Schemas["ListedMerchant"][]; nextCursor: string | null; }; };
  /** List my notices, oldest first: `GET /v1/me/notices` */ listOwnNotices: { query?: { cursor?: string; limit?: number; kind?: ("confirmation_needed" | "action_needed" | "authorization_ready" | "payment_made" | "payment_failed" | "payment_rejected" | "payment_declined" | "payment_expired" | "payment_cancelled" | "refund_approval_needed" | "refund_requested" | "refund_made" | "refund_failed" | "refund_declined" | "dispute_opened" | "dispute_closed" | "alert" | "mandate_proposed" | "mandate_granted" | "mandate_declined" | "mandate_revoked" | "consent_needed" | "review_needed" | "consent_granted" | "consent_declined" | "grant_revoked" | "user_erased" | "factor_reset_requested" | "factor_reset_cancelled" | "break_raised" | "break_cleared" | "break_resolved")[]; }; reply: { items: Schemas["Notice"][]; nextCursor: string | null; }; };
  /** List my payments, newest first: `GET /v1/me/payments` */ listOwnPayments: { query?: { cursor?: string; limit?: number; from?: string; to?: string; status?: "needs_confirmation" | "processing" | "executed" | "failed" | "rejected" | "declined" | "cancelled" | "expired" | "refunded"; agentId?: string; merchantId?: string; reference?: string; currency?: string; }; reply: { items: Schemas["Payment"][]; nextCursor: string | null; }; };
  /** List my spending by day or month, oldest first: `GET /v1/me/spending` */ listOwnSpending: { query?: { cursor?: string; limit?: number; period?: "day" | "month"; currency?: string; fromDate?: string; toDate?: string; }; reply: { items: Schemas["Spending"][]; nextCursor: string | null; }; };
  /** List a payment's events, oldest first: `GET /v1/payments/{id}/events` */ listPaymentEvents: { path: { id: string; }; reply: { items: Schemas["RecordedEvent"][]; nextCursor: string | null; }; };
  /** List what happened to a payment and who did it, oldest first: `GET /v1/payments/{id}/timeline` */ listPaymentSteps: { path: { id: string; }; reply: { items: Schemas["PaymentStep"][]; nextCursor: string | null; }; };
  /** Search payments, newest first: `GET /v1/payments` */ listPayments: { query?: { cursor?: string; limit?: number; from?: string; to?: string; status?: "needs_confirmation" | "processing" | "executed" | "failed" | "rejected" | "declined" | "cancelled" | "expired" | "refunded"; agentId?: string; merchantId?: string; reference?: string; currency?: string; userId?: string; }; reply: { items: Schemas["Payment"][]; nextCursor: string | null; }; };
  /** List the reports of closed periods: `GET /v1/journal/periods` */ listPeriods: { query?: { cursor?: string; limit?: number; }; reply: { items: Schemas["PeriodReport"][]; nextCursor: string | null; }; };
  /** List a policy's versions, newest first: `GET /v1/policy/{kind}/versions` */ listPolicyVersions: { path: { kind: string; }; query?: { cursor?: string; limit?: number; }; reply: { items: Schemas["PolicyVersionSummary"][]; nextCursor: string | null; }; };
  /** List runs, newest first: `GET /v1/reconciliations` */ listReconciliations: { query?: { cursor?: string; limit?: number; from?: string; to?: string; provider?: string; status?: "running" | "finished" | "failed"; }; reply: { items: Schemas["Reconciliation"][]; nextCursor: string | null; }; };
  /** Search refunds, newest first: `GET /v1/refunds` */ listRefunds: { query?: { cursor?: string; limit?: number; from?: string; to?: string; status?: "needs_approval" | "processing" | "refunded" | "failed" | "declined"; userId?: string; paymentId?: string; }; reply: { items: Schemas["Refund"][]; nextCursor: string | null; }; };
  /** List what the sandbox provider's own books say it charged: `GET /v1/sandbox/charges` */ listSandboxCharges: { query?: { cursor?: string; limit?: number; userId?: string; }; reply: { items: Schemas["SandboxCharge"][]; nextCursor: string | null; }; };
  /** List the staff who are signed in to the console: `GET /v1/console/members` */ listSignedInStaff: { query?: { cursor?: string; limit?: number; }; reply: { items: Schemas["StaffProfile"][]; nextCursor: string | null; }; };
  /** List the sources that a user's data is read from: `GET /v1/users/{id}/sources` */ listSources: { path: { id: string; }; reply: { items: Schemas["UserSource"][]; nextCursor: string | null; }; };
  /** List spending by user and day or month, oldest first: `GET /v1/spending` */ listSpending: { query?: { cursor?: string; limit?: number; period?: "day" | "month"; currency?: string; fromDate?: string; toDate?: string; userId?: string; }; reply: { items: Schemas["Spending"][]; nextCursor: string | null; }; };
  /** List imported statements, newest first: `GET /v1/statements` */ listStatements: { query?: { cursor?: string; limit?: number; from?: string; to?: string; provider?: string; status?: "imported" | "incomplete"; }; reply: { items: Schemas["Statement"][]; nextCursor: string | null; }; };
  /** List the fields that my task may read, or ask to: `GET /v1/task/fields` */ listTaskFields: { reply: { items: Schemas["TaskField"][]; nextCursor: string | null; }; };
  /** List all that happened in a trace, oldest first: `GET /v1/traces/{id}` */ listTraceEvents: { path: { id: string; }; query?: { cursor?: string; limit?: number; }; reply: { items: Schemas["TracedEvent"][]; nextCursor: string | null; }; };
  /** List the last 1,000 requests to unseal, newest first: `GET /v1/audit/unsealings` */ listUnsealings: { query?: { cursor?: string; limit?: number; status?: "pending" | "approved" | "declined" | "revoked" | "expired"; traceId?: string; }; reply: { items: Schemas["Unsealing"][]; nextCursor: string | null; }; };
  /** List a webhook's deliveries, newest first: `GET /v1/webhooks/{id}/deliveries` */ listWebhookDeliveries: { path: { id: string; }; query?: { cursor?: string; limit?: number; status?: "pending" | "delivered" | "failed"; }; reply: { items: Schemas["WebhookDelivery"][]; nextCursor: string | null; }; };
  /** List webhooks: `GET /v1/webhooks` */ listWebhooks: { query?: { cursor?: string; limit?: number; }; reply: { items: Schemas["Webhook"][]; nextCursor: string | null; }; };
  /** Add a note to a break: `POST /v1/breaks/{id}/notes` */ noteBreak: { path: { id: string; }; body: Schemas["NewNote"]; reply: Schemas["Break"]; };
  /** Open the sealed context of a denial or a sensitive access: `POST /v1/audit/accesses/{id}/context` */ openAccessContext: { path: { id: string; }; body: Schemas["Justification"]; reply: Schemas["AccessContext"]; };
  /** Open the sealed context of a change to the permission tree: `POST /v1/audit/access-policy/{version}/context` */ openPolicyContext: { path: { version: string; }; body: Schemas["Justification"]; reply: Schemas["PolicyContext"]; };
  /** Open a session for a user whom you have signed in: `POST /v1/users/{id}/sessions` */ openSession: { path: { id: string; }; body?: Schemas["NewSession"]; reply: Schemas["Session"]; };
  /** Open a sub-task, which can only narrow and ends with its parent: `POST /v1/tasks/{id}/subtasks` */ openSubTask: { path: { id: string; }; body?: Schemas["NewSubTask"]; idempotencyKey?: string; reply: Schemas["TaskAndToken"]; };
  /** Open a task, and get the token for its agent: `POST /v1/tasks` */ openTask: { body: Schemas["NewTask"]; idempotencyKey?: string; reply: Schemas["TaskAndToken"]; };
  /** Send a signed test message, and say how it went: `POST /v1/webhooks/{id}/ping` */ pingWebhook: { path: { id: string; }; reply: Schemas["WebhookPing"]; };
  /** Keep a user from being erased: `POST /v1/legal-holds` */ placeLegalHold: { body: Schemas["NewLegalHold"]; reply: Schemas["LegalHold"]; };
  /** Put the candidate in force for everyone: `POST /v1/policy/{kind}/promote` */ promotePolicy: { path: { kind: string; }; body: Schemas["VersionChoice"]; reply: Schemas["PolicyOverview"]; };
  /** Propose a standing permission to pay: `POST /v1/mandates` */ proposeMandate: { body: Schemas["NewMandate"]; idempotencyKey: string; reply: Schemas["Mandate"]; };
  /** Propose a payment: `POST /v1/payments` */ proposePayment: { body: Schemas["NewPayment"]; idempotencyKey: string; reply: Schemas["Payment"]; };
  /** Prove that the log has only grown: `GET /v1/audit/proofs/consistency` */ proveConsistency: { query: { from: number; to?: number; }; reply: Schemas["ConsistencyProof"]; };
  /** Prove that a commit is in the log: `GET /v1/audit/proofs/inclusion` */ proveInclusion: { query: { stream: string; revision: number; treeSize?: number; }; reply: Schemas["InclusionProof"]; };
  /** Read the task's user's data: `POST /v1/data/reads` */ readData: { body: Schemas["DataRead"]; reply: Schemas["DataReadResult"]; };
  /** Get a refund with its sealed reason, and be recorded as having read it: `POST /v1/refunds/{id}/read-reason` */ readRefundReason: { path: { id: string; }; reply: Schemas["Refund"]; };
  /** Read a stream's commits, oldest first: `GET /v1/audit/streams/{id}` */ readStream: { path: { id: string; }; query?: { cursor?: string; limit?: number; fromRevision?: number; }; reply: { items: Schemas["Commit"][]; nextCursor: string | null; }; };
  /** Get a step with its sealed text, and be recorded as having read it: `POST /v1/trace-steps/{id}/read` */ readTraceStep: { path: { id: string; }; body: Schemas["StepReading"]; reply: Schemas["TraceStep"]; };
  /** Read the trace's sealed content, oldest first: `POST /v1/audit/unsealings/{id}/read` */ readUnsealed: { path: { id: string; }; query?: { cursor?: string; limit?: number; }; reply: { items: Schemas["UnsealedItem"][]; nextCursor: string | null; }; };
  /** Take a provider's webhook or notification: `POST /v1/providers/{provider}/webhook` */ receiveProviderNews: { path: { provider: string; }; reply: string; };
  /** Record that a merchant was paid from the bank: `POST /v1/journal/merchant-payouts` */ recordMerchantPayout: { body: Schemas["NewMerchantPayout"]; idempotencyKey: string; reply: Schemas["MerchantPayout"]; };
  /** Record a step in a task's trace: `POST /v1/tasks/{id}/steps` */ recordTraceStep: { path: { id: string; }; body: Schemas["NewTraceStep"]; idempotencyKey?: string; reply: Schemas["TraceStep"]; };
  /** Redeem an authorization, once, before charging: `POST /v1/authorizations/redeem` */ redeemAuthorization: { body: Schemas["Redemption"]; idempotencyKey: string; reply: Schemas["Payment"]; };
  /** Send all that is pending or has failed again now: `POST /v1/webhooks/{id}/redeliver` */ redeliverWebhook: { path: { id: string; }; reply: Schemas["Redelivered"]; };
  /** Send one notice again now: `POST /v1/webhooks/{id}/deliveries/{deliveryId}/redeliver` */ redeliverWebhookDelivery: { path: { id: string; deliveryId: string; }; reply: Schemas["WebhookDelivery"]; };
  /** Refund a payment, in full or in part: `POST /v1/payments/{id}/refunds` */ refundPayment: { path: { id: string; }; body: Schemas["NewRefund"]; idempotencyKey: string; reply: Schemas["Refund"]; };
  /** Register what a merchant really asks: `POST /v1/quotes` */ registerQuote: { body: Schemas["NewQuote"]; idempotencyKey?: string; reply: Schemas["Quote"]; };
  /** Release a legal hold: `DELETE /v1/legal-holds/{id}` */ releaseLegalHold: { path: { id: string; }; reply: null; };
  /** Remove a factor, with a factor: `POST /v1/me/factors/{id}/remove` */ removeFactor: { path: { id: string; }; body?: Schemas["WithFactor"]; reply: null; };
  /** Return an API key to the default rate limit: `DELETE /v1/keys/{id}/rate-limit` */ removeRateLimit: { path: { id: string; }; reply: Schemas["KeyRateLimit"]; };
  /** Remove a webhook, with its secret and its deliveries: `DELETE /v1/webhooks/{id}` */ removeWebhook: { path: { id: string; }; reply: null; };
  /** Renew a live task's token: `POST /v1/tasks/{id}/token` */ renewTaskToken: { path: { id: string; }; body?: Schemas["TokenLifetime"]; reply: Schemas["TaskAndToken"]; };
  /** Report how your own charge ended: `POST /v1/payments/{id}/outcome` */ reportCharge: { path: { id: string; }; body: Schemas["OutcomeReport"]; reply: Schemas["Payment"]; };
  /** Report how your own refund ended: `POST /v1/refunds/{id}/outcome` */ reportRefund: { path: { id: string; }; body: Schemas["OutcomeReport"]; reply: Schemas["Refund"]; };
  /** Ask for consent, without using it: `POST /v1/consent-requests` */ requestConsent: { body: Schemas["NewConsentRequest"]; reply: Schemas["ConsentStanding"]; };
  /** Erase a user: `POST /v1/users/{id}/erasure` */ requestErasure: { path: { id: string; }; reply: Schemas["Erasure"]; };
  /** Reset the factors of a user who has lost them: `POST /v1/users/{id}/factor-reset` */ requestFactorReset: { path: { id: string; }; reply: Schemas["FactorReset"]; };
  /** Erase me: `POST /v1/me/erasure` */ requestOwnErasure: { body?: Schemas["WithFactor"]; reply: Schemas["Erasure"]; };
  /** Ask finance for a refund: `POST /v1/payments/{id}/refund-requests` */ requestRefund: { path: { id: string; }; body: Schemas["NewRefund"]; idempotencyKey: string; reply: Schemas["Refund"]; };
  /** Ask to see one trace's sealed content: `POST /v1/audit/unsealings` */ requestUnsealing: { body: Schemas["NewUnsealing"]; reply: Schemas["Unsealing"]; };
  /** Resolve a break: `POST /v1/breaks/{id}/resolve` */ resolveBreak: { path: { id: string; }; body: Schemas["NewResolution"]; reply: Schemas["Break"]; };
  /** Resolve several breaks: `POST /v1/breaks/resolve` */ resolveBreaks: { body: Schemas["BulkResolution"]; reply: Schemas["BulkOutcome"]; };
  /** Try failed jobs again now: `POST /v1/jobs/retry` */ retryFailedJobs: { body?: Schemas["JobChoice"]; reply: Schemas["RetriedJobs"]; };
  /** Settle or correct an item's label: `POST /v1/labels/reviews` */ reviewLabel: { body: Schemas["ItemReview"]; reply: Schemas["LabelledItem"]; };
  /** Revoke a grant: `DELETE /v1/grants/{id}` */ revokeGrant: { path: { id: string; }; reply: null; };
  /** Revoke an API key: `DELETE /v1/keys/{id}` */ revokeKey: { path: { id: string; }; reply: null; };
  /** Revoke a mandate, or decline one that waits: `POST /v1/mandates/{id}/revoke` */ revokeMandate: { path: { id: string; }; reply: Schemas["Mandate"]; };
  /** Put everyone back under an earlier version's rules: `POST /v1/policy/{kind}/rollback` */ rollBackPolicy: { path: { kind: string; }; body: Schemas["VersionChoice"]; reply: Schemas["PolicyOverview"]; };
  /** Replace a webhook's secret: `POST /v1/webhooks/{id}/rotate-secret` */ rotateWebhookSecret: { path: { id: string; }; body?: Schemas["SecretRotation"]; reply: Schemas["WebhookWithSecret"]; };
  /** Create or change an agent: `PUT /v1/agents/{id}` */ saveAgent: { path: { id: string; }; body: Schemas["AgentChanges"]; reply: Schemas["Agent"]; };
  /** Create or change a merchant: `PUT /v1/merchants/{id}` */ saveMerchant: { path: { id: string; }; body: Schemas["MerchantChanges"]; reply: Schemas["Merchant"]; };
  /** Create or change a user: `PUT /v1/users/{id}` */ saveUser: { path: { id: string; }; body?: Schemas["UserChanges"]; reply: Schemas["User"]; };
  /** Screen a draft, or text for a cloud model: `POST /v1/tasks/{id}/screenings` */ screenOutput: { path: { id: string; }; body: Schemas["Draft"]; reply: Schemas["DraftVerdict"]; };
  /** Search accesses and denials, newest first: `GET /v1/audit/accesses` */ searchAccesses: { query?: { cursor?: string; limit?: number; from?: string; to?: string; field?: string; agentId?: string; outcome?: "released" | "denied"; userId?: string; record?: string; }; reply: { items: Schemas["DataAccess"][]; nextCursor: string | null; }; };
  /** Search the audit trail, newest first: `GET /v1/audit/trail` */ searchTrail: { query?: { cursor?: string; limit?: number; from?: string; to?: string; userId?: string; stream?: string; traceId?: string; actorId?: string; }; reply: { items: Schemas["Commit"][]; nextCursor: string | null; }; };
  /** Replace the whole tree, the purposes, or both: `PUT /v1/policy/access` */ setAccessPolicy: { body?: Schemas["AccessRulesReplacement"]; reply: Schemas["AccessRules"]; };
  /** Set the books' time zone and when periods close: `PUT /v1/journal/calendar` */ setCalendar: { body: Schemas["CalendarChanges"]; reply: Schemas["BooksCalendar"]; };
  /** Map accounts to your chart: `PUT /v1/journal/chart` */ setChart: { body: Schemas["ChartOfAccounts"]; reply: Schemas["ChartOfAccounts"]; };
  /** Set my own, lower limits: `PUT /v1/me/limits/{currency}` */ setOwnLimits: { path: { currency: string; }; body: Schemas["OwnLimitsChange"]; reply: Schemas["UserLimits"]; };
  /** Change the payment rules: `PUT /v1/policy/payments` */ setPaymentPolicy: { body?: Schemas["PaymentRules"]; reply: Schemas["PaymentRules"]; };
  /** Give an API key a rate limit of its own: `PUT /v1/keys/{id}/rate-limit` */ setRateLimit: { path: { id: string; }; body: Schemas["NewRateLimit"]; reply: Schemas["KeyRateLimit"]; };
  /** Change the screening rules or the term lists: `PUT /v1/policy/screening` */ setScreeningPolicy: { body?: Schemas["ScreeningRules"]; reply: Schemas["ScreeningRules"]; };
  /** Sign a user's browser in: `POST /v1/me/session` */ signIn: { body?: Schemas["UserCredential"]; reply: Schemas["BrowserSession"]; };
  /** Sign a browser in to the console with a key: `POST /v1/console/session` */ signInStaff: { body: Schemas["StaffCredential"]; reply: Schemas["StaffProfile"]; };
  /** Sign out: `DELETE /v1/me/session` */ signOut: { reply: null; };
  /** Sign out of the console: `DELETE /v1/console/session` */ signOutStaff: { reply: null; };
  /** Put a draft on trial: in shadow, or for chosen agents or a share of users: `PUT /v1/policy/{kind}/candidate` */ stagePolicy: { path: { kind: string; }; body?: Schemas["PolicyStaging"]; reply: Schemas["PolicyOverview"]; };
  /** Reconcile the ledger with a provider's API and statements: `POST /v1/reconciliations` */ startReconciliation: { body: Schemas["NewReconciliation"]; reply: Schemas["Reconciliation"]; };
  /** Ask the local model which fields the task will need: `POST /v1/tasks/{id}/field-suggestions` */ suggestFields: { path: { id: string; }; body?: Schemas["TaskDescription"]; reply: Schemas["SuggestedFields"]; };
  /** Lift my freeze, with a factor: `POST /v1/me/unfreeze` */ unfreeze: { body?: Schemas["WithFactor"]; reply: null; };
  /** Remove a user's link to a source: `DELETE /v1/users/{id}/sources/{name}` */ unlinkSource: { path: { id: string; name: string; }; reply: null; };
  /** Check the next 8,192 commits of the log now: `POST /v1/audit/verification` */ verifyNow: { reply: Schemas["LogVerification"]; };
  /** Withdraw a user's deferred erasure: `POST /v1/users/{id}/erasure/withdraw` */ withdrawErasure: { path: { id: string; }; reply: Schemas["Erasure"]; };
  /** Take back a reset that is cooling off: `DELETE /v1/users/{id}/factor-reset` */ withdrawFactorReset: { path: { id: string; }; reply: null; };
  /** Withdraw my deferred erasure: `POST /v1/me/erasure/withdraw` */ withdrawOwnErasure: { body?: Schemas["WithFactor"]; reply: Schemas["Erasure"]; };
  /** Withdraw the candidate: `DELETE /v1/policy/{kind}/candidate` */ withdrawPolicy: { path: { kind: string; }; reply: Schemas["PolicyOverview"]; };
}
