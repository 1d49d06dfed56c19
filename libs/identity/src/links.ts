/** Where people are sent. A link to an approval carries no authority, so an agent may be given it. */
export class Links {
  /** Without a configured address, the API sets this once it knows its port. */
  constructor(public base: string) {}

  approval(id: string): string {
    return `${this.base}/approve/${id}`;
  }

  /** The token is in the fragment, which browsers send to no server and put in no Referer header. */
  signIn(sessionToken: string): string {
    return `${this.base}/me#session=${sessionToken}`;
  }
}
