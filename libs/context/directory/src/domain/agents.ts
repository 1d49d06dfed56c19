import type { Decider, Slice } from '#core/ledger';
import { notFound } from '#core/refusal';

export const MODEL_LOCATIONS = ['cloud', 'local'] as const;
export type ModelLocation = (typeof MODEL_LOCATIONS)[number];

export interface Agent {
  readonly id: string;
  /** Rises with each change, so that a decision can record which version of the agent it saw. */
  readonly version: number;
  readonly name: string;
  readonly roles: readonly string[];
  /** Where its model runs, and so where the data that it is given goes. */
  readonly model: ModelLocation;
  /** Who runs the model. */
  readonly vendor?: string;
  /** False while its kill switch is thrown. */
  readonly enabled: boolean;
}

export type AgentDetails = Pick<Agent, 'id' | 'name' | 'roles' | 'vendor'> & Partial<Pick<Agent, 'model'>>;

type AgentEvent =
  | { readonly type: 'AgentSaved'; readonly agent: AgentDetails }
  | { readonly type: 'AgentDisabled' | 'AgentEnabled'; readonly agentId: string };

export const agentsSlice: Slice<Map<string, Agent>, AgentEvent> = {
  name: 'agents',
  version: 2,
  streams: 'org-agents',
  initial: () => new Map(),
  evolve(agents, event) {
    switch (event.type) {
      case 'AgentSaved': {
        const { version = 0, enabled = true } = agents.get(event.agent.id) ?? {};
        agents.set(event.agent.id, {
          ...event.agent,
          model: event.agent.model ?? 'cloud',
          version: version + 1,
          enabled,
        });
        break;
      }
      case 'AgentDisabled':
      case 'AgentEnabled': {
        const agent = agents.get(event.agentId);
        if (agent)
          agents.set(agent.id, { ...agent, version: agent.version + 1, enabled: event.type === 'AgentEnabled' });
      }
    }
  },
};

export const saveAgent: Decider<AgentDetails, AgentEvent> = {
  name: 'SaveAgent',
  decide(stream, agent): AgentEvent[] {
    const known = stream.state(agentsSlice).get(agent.id);
    const unchanged =
      known?.name === agent.name &&
      known.roles.join() === agent.roles.join() &&
      known.model === (agent.model ?? 'cloud') &&
      known.vendor === agent.vendor;
    return unchanged ? [] : [{ type: 'AgentSaved', agent }];
  },
};

export const switchAgent: Decider<{ agentId: string; enabled: boolean }, AgentEvent> = {
  name: 'SwitchAgent',
  urgent: true,
  worksRegardless: ({ enabled }) => !enabled,
  decide(stream, { agentId, enabled }) {
    const agent = stream.state(agentsSlice).get(agentId);
    if (!agent) return notFound('agent');
    return agent.enabled === enabled ? [] : [{ type: enabled ? 'AgentEnabled' : 'AgentDisabled', agentId }];
  },
};
