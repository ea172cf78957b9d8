package io.feedberg.testing;

/** What real catalogs and their stores do, and Iceberg's own server does not. Each is a switch. */
public enum Habit {
  /** Nessie numbers a new table's nested fields before the columns that follow them. */
  DEPTH_FIRST_FIELD_IDS,

  /** Nessie shows a table's newest snapshot only, and puts properties of its own on the table. */
  ONE_SNAPSHOT,

  /** Nessie vends no keys, and signs each request to the store if the client offers that. */
  REMOTE_SIGNING,

  /** Polaris without STS answers 400 to any delegation, but has created the table by then. */
  NO_DELEGATION,

  /** Gravitino answers 400 to a list of delegations. */
  ONE_DELEGATION,

  /** S3 Tables lets no client list or delete, and drops a table only together with its files. */
  MANAGED_STORE,

  /** Lakekeeper with soft deletion tells clients to skip every delete. */
  SOFT_DELETION,

  /** The client's role may not delete. */
  DELETES_DENIED
}
