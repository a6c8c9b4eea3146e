// Each documented type becomes a tool: edge-mcp scaffold --api search.ts

const ORDERS = ['relevance', 'newest', 'oldest'] as const;

interface Paged {
  /**
   * Which page of results.
   * @integer
   * @minimum 1
   * @default 1
   */
  page?: number;
  /**
   * How many results a page holds.
   * @integer
   * @minimum 1
   * @maximum 50
   * @default 20
   */
  pageSize?: number;
}

/**
 * Search the articles. The results quote what other people wrote.
 * @readonly
 * @untrusted
 */
export interface SearchArticles extends Paged {
  /** Words to look for in titles and text. */
  query: string;
  /** Only articles that match all of these. */
  filters?: {
    /** Tags that the article has. */
    tags?: string[];
    /** The earliest time of publication. */
    since?: Date;
  };
  /** @default "relevance" */
  sort?: (typeof ORDERS)[number];
}

/**
 * Suggest searches that start with some text.
 * @readonly
 */
export interface SuggestSearches {
  /**
   * What the user has typed so far.
   * @minLength 2
   */
  prefix: string;
}
