/**
 * Builds the links to the pages that people open. A link to an approval carries no authority, so an agent may be given
 * it.
 */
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

  /**
   * The secret is in the fragment, which browsers send to no server and put in no Referer header. They do keep it in
   * their history, so our pages get a code that works once. The host's own cannot use our cookie, and get the token.
   */
  signIn({ token, code }: { readonly token: string; readonly code: string }, path = '/me'): string {
    return `${this.pages ?? this.base}${path}#session=${this.pages === undefined ? code : token}`;
  }

  /** The origin of the pages that users see. Passkeys are bound to it. */
  get pagesOrigin(): URL {
    return new URL(new URL(this.pages ?? this.base).origin);
  }
}
