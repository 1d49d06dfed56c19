/** A candidate policy decides for any of these agents, and for this share of users whatever their agent. */
export interface Rollout {
  readonly agents: readonly string[];
  readonly percent: number;
}

/** The user and the agent of a decision, which determine whether a rollout covers it. */
export interface RolloutTarget {
  readonly userKey?: string;
  readonly agentId?: string;
}

/** The offset shares no factor with 100, so a hundred rollouts in a row each start with different users. */
const OFFSET_PER_VERSION = 37;

/**
 * A user's key is a keyed hash, so it is evenly spread and nobody can choose theirs. Their bucket depends only on it
 * and on the version in force, so widening a rollout or correcting its candidate moves nobody out.
 */
export function isInRollout(
  { agents, percent }: Rollout,
  versionInForce: number,
  { userKey, agentId }: RolloutTarget,
): boolean {
  if (agentId !== undefined && agents.includes(agentId)) return true;
  if (userKey === undefined) return false;
  return (Number.parseInt(userKey.slice(0, 8), 16) + versionInForce * OFFSET_PER_VERSION) % 100 < percent;
}
