/** Whom a candidate decides for: any of these agents, and this share of users whatever their agent. */
export interface Rollout {
  readonly agents: readonly string[];
  readonly percent: number;
}

/** Whom a decision is about. */
export interface Party {
  readonly userKey?: string;
  readonly agentId?: string;
}

/** Shares no factor with 100, so a hundred trials in a row each start with other users. */
const TURN_PER_VERSION = 37;

/**
 * A user's key is a keyed hash, so it is evenly spread and nobody can choose theirs. Their place depends only on it and
 * on the version in force: widening a share, or correcting its candidate, moves nobody out.
 */
export function isInRollout(
  { agents, percent }: Rollout,
  versionInForce: number,
  { userKey, agentId }: Party,
): boolean {
  if (agentId !== undefined && agents.includes(agentId)) return true;
  if (userKey === undefined) return false;
  return (Number.parseInt(userKey.slice(0, 8), 16) + versionInForce * TURN_PER_VERSION) % 100 < percent;
}
