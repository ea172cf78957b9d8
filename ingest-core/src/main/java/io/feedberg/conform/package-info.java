/** Conforms entries to rows: identity, dates, types and contracts. */
package io.feedberg.conform;
