export const USER_STREAMS = 'user-';

/** The length of a user's key and of the rest of an id, each in hexadecimal: 96 bits. */
export const ID_PART_LENGTH = 24;

const ID = /^([a-z]{3})_([0-9a-f]{24})_[0-9a-f]{24}$/;

export function userStream(userKey: string): string {
  return USER_STREAMS + userKey;
}

export function userKeyOfStream(stream: string): string {
  return stream.slice(USER_STREAMS.length);
}

/** An id such as `pay_<user key>_<unique>`. It names its stream, so no command needs a read model to find it. */
export function streamId(kind: string, userKey: string, uniqueHex: string): string {
  return `${kind}_${userKey}_${uniqueHex.slice(0, ID_PART_LENGTH)}`;
}

/** Undefined unless the text is a well-formed id, and of the given kind if there is one. */
export function userKeyOfId(id: string, kind?: string): string | undefined {
  const match = ID.exec(id);
  return kind === undefined || match?.[1] === kind ? match?.[2] : undefined;
}
