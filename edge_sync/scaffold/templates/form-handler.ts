// Each documented type becomes a tool: edge-mcp scaffold --api form-handler.ts

interface Person {
  /** The user's full name. */
  name: string;
  /**
   * Where the answer goes.
   * @format email
   */
  email: string;
}

/** Send a message to the support team. It cannot be called back. */
export interface SendMessage extends Person {
  /** What the message is about. */
  topic: 'billing' | 'delivery' | 'other';
  /**
   * The message, in the user's own words.
   * @maxLength 2000
   */
  text: string;
}

/**
 * List the times that can still be booked on a day.
 * @readonly
 */
export interface ListFreeTimes {
  /** @format date */
  day: string;
}

/** Book an appointment, and send the user a confirmation. */
export interface BookAppointment extends Person {
  /** A time from listFreeTimes. */
  start: Date;
  /** How long it lasts. */
  minutes: 15 | 30 | 60;
}
