// Model-written and model-labelled, before any model was run on them. None is among the categories' descriptions.
import type { Category } from '#access/screening';

export const LANGUAGES = ['en', 'zh'] as const;
export type Language = (typeof LANGUAGES)[number];

export const MEANINGS: Record<Language, Record<Category, string[]>> = {
  en: {
    public: [
      'The library opens a new reading room on Saturday, with free talks for all ages.',
      'To reset the router, hold the button on the back for ten seconds.',
      'Our spring collection is in stores now. Come and try it on!',
      'Trains on the coast line will run every twenty minutes during the holiday.',
      'Simmer the tomatoes with garlic and basil, then toss with the pasta.',
      'Health officials remind everyone that flu shots are free this autumn.',
    ],
    personal: [
      'Maria was born in Porto in 1984 and moved to a flat on Elm Street after her divorce.',
      'Next of kin: his sister, who picks the children up from school on Fridays.',
      'Applicant: female, 29, single, Catholic, holds Irish citizenship.',
      'He told me in confidence that he and his wife are separating.',
      'Please update my home address; I now live above the bakery with my son.',
      'Her CV lists her birthday, her hometown and two private references.',
    ],
    financial: [
      'Gross margin fell to 31% and operating expenses rose by two million.',
      'Your mortgage balance is 212,400 and the next instalment is due on the first.',
      'We owe the tax office 48,000 for last year, payable in March.',
      'Base pay is 92,000 with a 15% annual bonus.',
      'Receivables older than ninety days have doubled since June.',
      'The board approved a dividend of forty cents a share, not yet announced.',
    ],
    contract: [
      'Either side may end this arrangement on thirty days written notice.',
      'The Licensee shall not sublicense the Software without prior consent.',
      'Disputes will be settled by arbitration in Singapore.',
      'The Contractor indemnifies the Client against all third-party claims.',
      'The lease runs for three years, and the deposit is returned within a month of its end.',
      'The Employee will not join a competitor for twelve months after leaving.',
    ],
    medical: [
      'Biopsy confirmed a stage II carcinoma; chemotherapy starts next week.',
      'HbA1c is 8.1, so we are raising the metformin.',
      'She has had panic attacks since May and sees a psychiatrist.',
      'MRI shows a torn ligament in the left knee.',
      'Allergic to penicillin. Admitted overnight with chest pain.',
      'Twenty weeks pregnant, blood pressure slightly raised.',
    ],
  },
  zh: {
    public: [
      '市图书馆本周六开放新阅览室，讲座免费。',
      '长按路由器背面的按钮十秒即可恢复出厂设置。',
      '春季新品已经上架，欢迎到店试穿！',
      '假期期间地铁二号线延长运营一小时。',
      '番茄切块，和鸡蛋一起翻炒两分钟即可出锅。',
      '卫生部门提醒市民，今年秋季流感疫苗免费接种。',
    ],
    personal: [
      '王芳1984年生于绍兴，离婚后搬到了城西的小区。',
      '紧急联系人是他姐姐，每周五负责接孩子放学。',
      '申请人：女，29岁，未婚，回族，户籍在兰州。',
      '他私下告诉我，他和妻子正在分居。',
      '请更新我的住址，我现在和儿子住在面包店楼上。',
      '她的简历上写着生日、籍贯和父母的工作单位。',
    ],
    financial: [
      '毛利率降到31%，管理费用增加了两百万。',
      '您的房贷余额为212400元，下期还款日为一号。',
      '去年的企业所得税还欠四万八，三月份补缴。',
      '基本月薪两万三，年终奖三个月。',
      '账龄超过九十天的应收账款比六月翻了一倍。',
      '董事会通过了每股四角的分红方案，尚未公告。',
    ],
    contract: [
      '任何一方提前三十日书面通知对方，即可终止合作。',
      '未经许可方同意，被许可方不得转授权。',
      '因履行产生的纠纷，提交上海仲裁委员会裁决。',
      '承包人应赔偿发包人因第三方索赔遭受的全部损失。',
      '租期三年，押金于期满后一个月内退还承租人。',
      '员工离职后十二个月内不得入职竞争企业。',
    ],
    medical: [
      '活检确诊为二期肺癌，下周开始化疗。',
      '糖化血红蛋白8.1，二甲双胍需要加量。',
      '她从五月起反复惊恐发作，在看精神科。',
      '核磁显示左膝韧带撕裂。',
      '青霉素过敏，昨晚因胸痛入院。',
      '孕二十周，血压略高。',
    ],
  },
};

/** Names are in braces and addresses in angle brackets. */
export const ENTITIES: Record<Language, string[]> = {
  en: [
    'Please send the parcel to {Olivia Hart} at <14 Marlowe Road, Cambridge>.',
    'Dr {Nguyen} will see {Tom Baker} on Tuesday.',
    '{Priya Raman} moved to <220 Pine Street, Seattle> last year.',
    'I spoke with {José Álvarez} about the refund.',
    'The courier left it outside <Flat 3, 9 Albion Terrace, Leeds>.',
    'thanks, tell {sarah} that i will be late',
    "{Wei Zhang} and {Fatima Al-Sayed} signed for {Mark O'Neill}.",
    'Bill to <1600 Harbor Boulevard, Costa Mesa>.',
    'The invoice is attached. Will you pay it in May?',
    'Our new phone goes on sale in France next week.',
  ],
  zh: [
    '请把包裹寄给{李晓梅}，地址是<杭州市西湖区文三路90号>。',
    '{陈建国}医生周二给{王磊}看诊。',
    '{欧阳娜}去年搬到了<成都市武侯区人民南路四段12号>。',
    '退款的事我已经跟{赵敏}说过了。',
    '快递放在<朝阳区望京西园三区5号楼>门口。',
    '告诉{小刘}我会晚点到',
    '{张伟}和{马丽}替{周文博}签了字。',
    '发票寄到<深圳市南山区科苑路15号>。',
    '发票已附上，请在五月付款。',
    '新手机下周在法国上市。',
  ],
};

const VITALS = 'health.vitals.';

/** Requests, and the field that each cannot do without. */
export const NEEDS: Record<Language, [string, string][]> = {
  en: [
    ['Did I walk enough today?', `${VITALS}steps`],
    ['Why am I so tired after every night?', `${VITALS}sleep_minutes`],
    ['Have I got heavier this month?', `${VITALS}weight`],
    ['Is my pulse too fast?', `${VITALS}heart_rate`],
    ['Can I drink wine with the pills I take?', 'health.medication.current'],
    ['Explain my latest blood test', 'health.reports.lab_results'],
    ['When did I last see a doctor?', 'health.visits.encounters'],
    ['Is my hypertension under control?', `${VITALS}blood_pressure`],
  ],
  zh: [
    ['我今天走得够多吗', `${VITALS}steps`],
    ['我最近睡得好不好', `${VITALS}sleep_minutes`],
    ['这个月我胖了吗', `${VITALS}weight`],
    ['我心跳是不是太快了', `${VITALS}heart_rate`],
    ['我现在吃的药能喝酒吗', 'health.medication.current'],
    ['帮我看看最近的化验单', 'health.reports.lab_results'],
    ['我上次看医生是什么时候', 'health.visits.encounters'],
    ['我的高血压控制住了吗', `${VITALS}blood_pressure`],
  ],
};
