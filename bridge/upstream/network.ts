/** The system's network settings, which Node does not read by itself. */
export interface Network {
  /** PEM certificates to trust; undefined for Node's own. Asked for at the first HTTPS connection. */
  certificateAuthorities(): Promise<string[] | undefined>;
  /** The proxy's address (`http://proxy:3128`), or undefined to connect directly. */
  proxyFor(url: string): Promise<string | undefined>;
}
