import type { Category } from '../domain/policy.js';
import type { Topic } from './backend.js';

const DESCRIPTIONS: Record<Category, string[]> = {
  public: [
    'news, announcements, advertising, instructions or small talk',
    'We are pleased to announce the launch of our new product.',
    'The weather will be sunny, and the museum is open to visitors every day.',
    'How to install and use the software: a step-by-step guide.',
    'The team won the match, and the festival drew large crowds.',
    '新闻、公告、产品介绍、使用说明、天气和旅游信息',
    '欢迎参加本周的公开活动，详情请见官方网站。',
  ],
  personal: [
    "a person's identity, home address, family or private life",
    'His full name, date of birth, home address and phone number.',
    'She is married with two children and lives with her parents.',
    'Employee record: age, nationality, religion, education and emergency contact.',
    '个人信息：姓名、出生日期、家庭住址、身份证号、联系方式',
    '他的婚姻状况、家庭成员和个人简历。',
  ],
  financial: [
    'accounts, salaries, invoices, taxes or financial results',
    'Quarterly revenue, profit, cash flow and the budget forecast.',
    'Bank statement with the account balance, transfers and loan repayments.',
    'Payroll: salary, bonus and income tax. The invoice is overdue.',
    '财务报表：营业收入、净利润、现金流和预算',
    '银行流水、账户余额、工资奖金、发票和税款。',
  ],
  contract: [
    'a contract or its legal terms',
    'This agreement is entered into by the parties, who agree to the following terms.',
    'Liability for breach, termination, confidentiality and governing law.',
    'The supplier shall deliver, and the tenant shall pay, as set out in this clause.',
    '合同条款：甲方与乙方经协商一致，签订本协议',
    '违约责任、保密义务、合同解除和争议仲裁。',
  ],
  medical: [
    "a person's health, diagnosis, medication or treatment",
    'The patient was diagnosed with a disease and prescribed medication.',
    'Blood test results, scan findings, symptoms and surgery.',
    'Take the tablets twice a day; therapy for depression continues.',
    '病历：患者主诉、诊断、处方用药和治疗方案',
    '化验结果、影像检查、手术记录和出院小结。',
  ],
};

export const CATEGORY_TOPICS: readonly Topic[] = Object.entries(DESCRIPTIONS).map(([name, descriptions]) => ({
  name,
  descriptions,
}));
