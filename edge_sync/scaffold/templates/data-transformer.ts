// Each documented type becomes a tool: edge-mcp scaffold --api data-transformer.ts

type TableFormat = 'csv' | 'tsv' | 'json';

/**
 * Convert a table from one format to another.
 * @readonly
 * @untrusted
 */
export interface ConvertTable {
  /** The table, as text. */
  text: string;
  from: TableFormat;
  to: TableFormat;
  /** New names for columns, by their old names. */
  rename?: Record<string, string>;
}

/**
 * Write an amount of money as people in a locale do.
 * @readonly
 */
export interface FormatMoney {
  amount: number;
  /**
   * An ISO 4217 code, such as EUR.
   * @pattern ^[A-Z]{3}$
   */
  currency: string;
  /** @default "en-US" */
  locale?: string;
}

/**
 * Measure the distance between two places, in kilometres.
 * @readonly
 */
export interface MeasureDistance {
  /** Latitude and longitude, in degrees. */
  from: [number, number];
  /** Latitude and longitude, in degrees. */
  to: [number, number];
}
