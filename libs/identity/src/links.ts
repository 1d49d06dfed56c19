/** Where people are sent. A link to an approval carries no authority, so an agent may be given it. */
export class Links {
  constructor(
    /** The service's own address. Without a configured one, the API sets this once it knows its port. */
    public base: string,
    /** The address of the host's screens for users, if it has named one. */
    private readonly pages?: string,
  ) {}

  approval(id: string): string {
    return `${this.pages ?? this.base}/approve/${id}`;
  }

  /** The token is in the fragment, which browsers send to no server and put in no Referer header. */
  signIn(sessionToken: string): string {
    return `${this.pages ?? this.base}/me#session=${sessionToken}`;
  }
}
