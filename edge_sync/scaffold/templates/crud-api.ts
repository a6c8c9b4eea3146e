// Each documented type becomes a tool: edge-mcp scaffold --api crud-api.ts

type Status = 'open' | 'doing' | 'done';

interface Task {
  /**
   * What is to be done.
   * @minLength 1
   * @maxLength 200
   */
  title: string;
  /** Where the task stands. */
  status?: Status;
  /**
   * The day on which it is due.
   * @format date
   */
  due?: string;
}

interface TaskId {
  /** An id from listTasks. */
  id: string;
}

/**
 * Create a task. Returns it with its id.
 * @reversible
 */
export interface CreateTask extends Task {}

/**
 * List the tasks, newest first.
 * @readonly
 */
export interface ListTasks {
  /** Only tasks that stand here. */
  status?: Status;
}

/**
 * Read one task in full.
 * @readonly
 */
export interface GetTask extends TaskId {}

/**
 * Change a task. What is left out stays as it is.
 * @reversible
 */
export type UpdateTask = TaskId & Partial<Task>;

/** Delete a task for good. */
export interface DeleteTask extends TaskId {}
