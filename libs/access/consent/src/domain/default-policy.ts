import type { PolicyKind } from '#context/policy';
import type { AccessPolicy, NodeSpec, Purpose, Rule } from './policy.js';

const HEALTH_ROLES = ['health_assistant'];
const PERSONAL_ROLES = ['personal_assistant'];
const KNOWLEDGE_ROLES = ['knowledge_assistant'];

const readableBy = (roles: string[]): Rule[] => [{ effect: 'allow', roles, operations: ['read'] }];
const node = (en: string, zh: string, spec: NodeSpec = {}): NodeSpec => ({ title: { en, zh }, ...spec });
const purpose = (en: string, zh: string, roles: string[], fields: string[]): Purpose => ({
  title: { en, zh },
  roles,
  fields,
});

const nodes: AccessPolicy['nodes'] = {
  // A data type that is added here without a level gets the highest.
  health: node('health', '健康', { level: 4, owner: 'user', maxUseSeconds: 3_600, rules: readableBy(HEALTH_ROLES) }),
  'health.activity': node('activity', '运动', { level: 1 }),
  'health.activity.active_minutes': node('active minutes', '活动分钟数', { measure: { daily: 'sum', resolution: 10 } }),
  'health.activity.workouts': node('workouts', '锻炼记录', { measure: { daily: 'count', resolution: 1 } }),
  'health.vitals': node('vital signs', '体征', { level: 1 }),
  'health.vitals.steps': node('steps', '步数', { measure: { daily: 'sum', resolution: 500 } }),
  'health.vitals.heart_rate': node('heart rate', '心率', { measure: { daily: 'mean', resolution: 10 } }),
  'health.vitals.blood_pressure': node('blood pressure', '血压'),
  'health.vitals.weight': node('weight', '体重', { measure: { daily: 'mean', resolution: 5 } }),
  'health.vitals.height': node('height', '身高', { measure: { daily: 'mean', resolution: 10 } }),
  'health.vitals.sleep_minutes': node('minutes of sleep', '睡眠分钟数', { measure: { daily: 'sum', resolution: 30 } }),
  'health.medication': node('medication', '用药', { level: 2 }),
  'health.medication.current': node('current medication', '当前用药'),
  'health.medication.history': node('past medication', '用药史'),
  'health.visits': node('visits', '就诊', { level: 3 }),
  'health.visits.encounters': node('medical visits', '就诊记录'),
  'health.conditions': node('conditions', '病症', { level: 3 }),
  'health.conditions.diagnoses': node('diagnoses', '诊断'),
  'health.reports': node('reports', '报告', { level: 3 }),
  'health.reports.lab_results': node('lab results', '检验结果'),
  'health.genetic': node('genetic data', '基因', { level: 4 }),
  'health.genetic.variants': node('genetic variants', '基因变异'),
  'health.mental': node('mental health', '心理健康', { level: 4 }),
  'health.mental.assessments': node('mental health assessments', '心理评估'),

  profile: node('profile', '个人资料', {
    level: 1,
    owner: 'user',
    rules: readableBy([...HEALTH_ROLES, ...PERSONAL_ROLES]),
  }),
  'profile.identity': node('identity', '身份'),
  'profile.identity.name': node('name', '姓名'),
  'profile.identity.birth_date': node('date of birth', '出生日期', { generalise: 'age_band' }),
  'profile.contact': node('contact details', '联系方式'),
  'profile.contact.phone': node('phone number', '电话号码', { generalise: 'masked_phone' }),
  'profile.contact.email': node('email address', '电子邮箱', { generalise: 'masked_email' }),
  'profile.contact.address': node('address', '地址', { generalise: 'city' }),

  // There is a node for each of screening's labels.
  documents: node('documents', '文档', { level: 4, owner: 'organisation', rules: readableBy(KNOWLEDGE_ROLES) }),
  'documents.public': node('public documents', '公开文档', { level: 0 }),
  'documents.internal': node('internal documents', '内部文档', { level: 1 }),
  'documents.confidential': node('confidential documents', '机密文档', { level: 2 }),
  'documents.personal': node('documents with personal data', '含个人信息的文档', { level: 2 }),
  'documents.financial': node('financial documents', '财务文档', { level: 2 }),
  'documents.contract': node('contracts', '合同', { level: 2 }),
  'documents.medical': node('medical documents', '医疗文档', { level: 3 }),
  'documents.restricted': node('restricted documents', '受限文档'),
};

const BIRTH_DATE = 'profile.identity.birth_date';

const purposes: AccessPolicy['purposes'] = {
  fitness_coaching: purpose('fitness coaching', '运动指导', HEALTH_ROLES, [
    'health.activity',
    'health.vitals',
    BIRTH_DATE,
  ]),
  medication_management: purpose('managing medication', '用药管理', HEALTH_ROLES, ['health.medication', BIRTH_DATE]),
  medical_consultation: purpose('a medical consultation', '就医咨询', HEALTH_ROLES, [
    'health.vitals',
    'health.medication',
    'health.visits',
    'health.conditions',
    'health.reports',
    BIRTH_DATE,
  ]),
  genetic_counselling: purpose('genetic counselling', '遗传咨询', HEALTH_ROLES, ['health.genetic', BIRTH_DATE]),
  mental_health_support: purpose('mental health support', '心理支持', HEALTH_ROLES, [
    'health.mental',
    'health.vitals.sleep_minutes',
  ]),
  appointment_booking: purpose(
    'booking an appointment',
    '预约',
    [...HEALTH_ROLES, ...PERSONAL_ROLES],
    ['profile.identity', 'profile.contact.phone', 'profile.contact.email'],
  ),
  document_search: purpose('searching documents', '文档检索', KNOWLEDGE_ROLES, ['documents']),
  delivery: purpose('a delivery', '配送', PERSONAL_ROLES, [
    'profile.identity.name',
    'profile.contact.phone',
    'profile.contact.address',
  ]),
};

export const ACCESS_POLICY: PolicyKind<AccessPolicy> = { name: 'access', defaults: { nodes, purposes } };
