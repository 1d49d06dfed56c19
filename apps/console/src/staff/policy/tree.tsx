import { ActionIcon, Checkbox, Group, NativeSelect, Stack, TextInput, UnstyledButton } from '@mantine/core';
import { ChevronDown, ChevronRight } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Schemas } from '#client';
import { duration } from '../../shared/format.js';
import { messages } from '../../shared/language.js';
import { Untrusted } from '../../shared/untrusted.js';
import type { Answers } from '../kit/answers.js';
import { Action, Pair } from '../kit/form.js';
import { Facts, Section, Split } from '../kit/page.js';
import { useRole } from '../kit/session.js';
import { choices, term } from '../kit/terms.js';
import { Code, Dim, Pill } from '../kit/values.js';
import { w } from '../kit/words.js';
import type { Editing } from './draft.js';
import { type NodeRule, OPERATIONS, Rule, titleOf } from './rule.js';

const t = messages({
  en: {
    tree: 'Permission tree',
    root: 'Everything',
    toggle: (name: string) => `What is under ${name}`,
    path: 'Path',
    level: 'Sensitivity',
    levelOf: (level: number) => `Level ${level}`,
    owner: 'Owner',
    lasts: 'A grant lasts',
    inherited: "The parent's",
    inherit: 'Allows from above count here',
    rules: 'Rules',
    rulesHint: 'A deny anywhere on the path wins, unless a nearer allow is an override.',
    noRules: 'No rule applies here, so nothing is allowed.',
    from: 'from',
    shutOut: 'shut out',
    addRule: 'Add a rule',
    effect: 'Effect',
    agents: 'Agents',
    purposes: 'Purposes',
    operations: 'Operations',
    anyHint: 'A list that is left empty matches everything. Separate names with commas.',
    override: 'Override: this allow beats the denies above it',
    addNode: 'Add a node below',
    segment: 'Last part of its path',
    taken: 'The tree already has this node.',
    english: 'English name',
    chinese: 'Chinese name',
    removeHint: 'The nodes below it go too.',
  },
  zh: {
    tree: '权限树',
    root: '全部',
    toggle: (name) => `${name}的下级节点`,
    path: '路径',
    level: '敏感级别',
    levelOf: (level) => `${level} 级`,
    owner: '所有者',
    lasts: '授权有效时长',
    inherited: '同上级',
    inherit: '继承上级的允许规则',
    rules: '规则',
    rulesHint: '路径上任何一条禁止规则都优先，除非更近的允许规则被标为例外。',
    noRules: '此处没有适用的规则，因此不允许任何访问。',
    from: '来自',
    shutOut: '未被继承',
    addRule: '添加规则',
    effect: '效果',
    agents: '智能体',
    purposes: '用途',
    operations: '操作',
    anyHint: '留空表示不限。多项请用逗号分隔。',
    override: '例外：此允许规则优先于上级的禁止规则',
    addNode: '添加下级节点',
    segment: '路径的最后一段',
    taken: '权限树中已有该节点。',
    english: '英文名称',
    chinese: '中文名称',
    removeHint: '其下级节点将一并移除。',
  },
});

type Node = Schemas['PermissionNode'];
type Nodes = Record<string, Node>;

interface NodeProps {
  path: string;
  nodes: Nodes;
  save: (nodes: Nodes) => Promise<void>;
}

const ROOT = '*';
const OWNERS = ['user', 'organisation'] as const;
const LEVELS = [0, 1, 2, 3, 4].map((level) => ({ value: String(level), label: t.levelOf(level) }));

const parentOf = (path: string): string => (path.includes('.') ? path.slice(0, path.lastIndexOf('.')) : ROOT);
/** The node, and then each above it. */
const lineOf = (path: string): string[] => (path === ROOT ? [ROOT] : [path, ...lineOf(parentOf(path))]);
const nameOf = (nodes: Nodes, path: string): string => (path === ROOT ? t.root : titleOf(nodes[path] ?? {}, path));

function inherited<Trait extends keyof Node>(nodes: Nodes, path: string, trait: Trait): Node[Trait] {
  return lineOf(path)
    .map((above) => nodes[above]?.[trait])
    .find((value) => value !== undefined);
}

/** With `below`, it adds a node under `path`. */
function NodeForm({ path, nodes, save, below = false }: NodeProps & { below?: boolean }): ReactElement {
  const node = below ? {} : (nodes[path] ?? {});
  const submit = (answers: Answers): Promise<void> => {
    const target = below ? `${path === ROOT ? '' : `${path}.`}${answers.text('segment')}` : path;
    if (below && Object.hasOwn(nodes, target)) throw new Error(t.taken);
    const [en, zh] = [answers.optional('en'), answers.optional('zh')];
    const traits = { level: answers.optionalInteger('level'), owner: answers.oneOf('owner', OWNERS) };
    const inherit = answers.flag('inherit') ? undefined : false;
    return save({ ...nodes, [target]: { ...node, ...traits, inherit, title: (en ?? zh) ? { en, zh } : undefined } });
  };
  const parents = { value: '', label: t.inherited };
  return (
    <Action look="row" label={below ? t.addNode : w.edit} verb={w.toDraft} hint={<Code>{path}</Code>} submit={submit}>
      {below && <TextInput name="segment" label={t.segment} required data-autofocus />}
      <Pair>
        <TextInput name="en" label={t.english} defaultValue={node.title?.en} />
        <TextInput name="zh" label={t.chinese} defaultValue={node.title?.zh} />
        <NativeSelect name="level" label={t.level} data={[parents, ...LEVELS]} defaultValue={node.level} />
        <NativeSelect name="owner" label={t.owner} data={[parents, ...choices(OWNERS)]} defaultValue={node.owner} />
      </Pair>
      <Checkbox name="inherit" label={t.inherit} defaultChecked={node.inherit !== false} />
    </Action>
  );
}

function ruleIn(answers: Answers): NodeRule {
  const unlessEmpty = <Item,>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);
  return {
    effect: answers.text('effect') === 'allow' ? 'allow' : 'deny',
    roles: unlessEmpty(answers.list('roles')),
    agents: unlessEmpty(answers.list('agents')),
    purposes: unlessEmpty(answers.list('purposes')),
    operations: unlessEmpty(OPERATIONS.filter((operation) => answers.flag(operation))),
    override: answers.flag('override') || undefined,
  };
}

function Rules({ path, nodes, save }: NodeProps): ReactElement {
  const isAdmin = useRole('admin');
  const own = nodes[path]?.rules ?? [];
  const saveRules = (rules: NodeRule[]): Promise<void> => save({ ...nodes, [path]: { ...nodes[path], rules } });
  const line = lineOf(path);
  const applying = line.flatMap((above, height) => {
    const isShut = line.slice(0, height).some((lower) => nodes[lower]?.inherit === false);
    return (nodes[above]?.rules ?? []).map((rule) => ({ rule, above, isShutOut: isShut && rule.effect === 'allow' }));
  });
  const add = (
    <Action
      look="row"
      label={t.addRule}
      verb={w.toDraft}
      hint={t.anyHint}
      submit={(answers) => saveRules([...own, ruleIn(answers)])}
    >
      <NativeSelect name="effect" label={t.effect} data={choices(['deny', 'allow'])} />
      <TextInput name="roles" label={w.roles} />
      <TextInput name="agents" label={t.agents} />
      <TextInput name="purposes" label={t.purposes} />
      <Group role="group" aria-label={t.operations}>
        {OPERATIONS.map((operation) => (
          <Checkbox key={operation} name={operation} label={term(operation)} />
        ))}
      </Group>
      <Checkbox name="override" label={t.override} />
    </Action>
  );
  return (
    <Section title={t.rules} hint={t.rulesHint} actions={isAdmin && add}>
      <Stack gap="xs">
        {applying.length === 0 && <Dim>{t.noRules}</Dim>}
        {applying.map(({ rule, above, isShutOut }, index) => (
          <Group key={index} justify="space-between" gap="xs">
            <Rule of={rule} />
            {above !== path && (
              <Dim>
                {t.from} <Code>{above}</Code> {isShutOut && <Pill tone="gray">{t.shutOut}</Pill>}
              </Dim>
            )}
            {above === path && isAdmin && (
              <Action
                look="row"
                danger
                label={w.remove}
                verb={w.toDraft}
                submit={() => saveRules(own.filter((other) => other !== rule))}
              >
                <Rule of={rule} />
              </Action>
            )}
          </Group>
        ))}
      </Stack>
    </Section>
  );
}

function NodeView(props: NodeProps): ReactElement {
  const { path, nodes, save } = props;
  const seconds = inherited(nodes, path, 'maxUseSeconds');
  const remove = (): Promise<void> =>
    save(Object.fromEntries(Object.entries(nodes).filter(([other]) => !lineOf(other).includes(path))));
  const actions = useRole('admin') && (
    <>
      <NodeForm {...props} />
      <NodeForm {...props} below />
      {path !== ROOT && (
        <Action look="row" danger label={w.remove} title={path} verb={w.toDraft} hint={t.removeHint} submit={remove} />
      )}
    </>
  );
  return (
    <Stack className="card">
      <Section title={nameOf(nodes, path)} actions={actions}>
        <Facts
          of={[
            [t.path, <Code>{path}</Code>],
            [t.level, t.levelOf(inherited(nodes, path, 'level') ?? LEVELS.length - 1)],
            [t.owner, term(inherited(nodes, path, 'owner') ?? 'user')],
            [t.lasts, seconds !== undefined && duration(seconds * 1_000)],
          ]}
        />
      </Section>
      <Rules {...props} />
    </Stack>
  );
}

interface BranchProps {
  path: string;
  nodes: Nodes;
  chosen: string;
  choose: (path: string) => void;
}

function Branch(props: BranchProps): ReactElement {
  const { path, nodes, chosen, choose } = props;
  const [open, setOpen] = useState(path === ROOT);
  const below = Object.keys(nodes).filter((other) => other !== ROOT && parentOf(other) === path);
  const { level, rules = [] } = nodes[path] ?? {};
  const name = nameOf(nodes, path);
  const Chevron = open ? ChevronDown : ChevronRight;
  const pick = (): void => {
    choose(path);
    setOpen(true);
  };
  return (
    <li>
      <div className="tree-row">
        {below.length > 0 && (
          <ActionIcon
            variant="subtle"
            color="gray"
            size={24}
            aria-label={t.toggle(name)}
            aria-expanded={open}
            onClick={() => setOpen(!open)}
          >
            <Chevron size={14} />
          </ActionIcon>
        )}
        <UnstyledButton
          flex={1}
          fz="sm"
          py={5}
          pl={below.length > 0 ? 0 : 30}
          aria-current={path === chosen}
          onClick={pick}
        >
          <Untrusted>{name}</Untrusted>
        </UnstyledButton>
        {rules.some(({ effect }) => effect === 'deny') && <Pill tone="red">{term('deny')}</Pill>}
        {level !== undefined && <Pill tone="gray">{t.levelOf(level)}</Pill>}
      </div>
      {open && below.length > 0 && (
        <ul>
          {below.map((child) => (
            <Branch key={child} {...props} path={child} />
          ))}
        </ul>
      )}
    </li>
  );
}

export function Tree({ editing: { document, edit } }: { editing: Editing<Schemas['AccessRules']> }): ReactElement {
  const { nodes = {} } = document;
  const [picked, choose] = useState(Object.keys(nodes)[0] ?? ROOT);
  const chosen = Object.hasOwn(nodes, picked) ? picked : ROOT;
  return (
    <Split even>
      <ul className="tree" aria-label={t.tree}>
        <Branch path={ROOT} nodes={nodes} chosen={chosen} choose={choose} />
      </ul>
      <NodeView path={chosen} nodes={nodes} save={(changed) => edit({ nodes: changed })} />
    </Split>
  );
}
