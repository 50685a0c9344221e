// What the engine of a published site adds to the server's answers. See bailli/site/answers.py.

export interface SiteRoutes {
  "GET tables/{name}/aid": { query: { language?: string }; answer: { html: string } };
}

export interface SiteView {
  /** The link to send when the game waits for someone at another screen, or is over. */
  handover?: { table: string; token: string } | null;
}
