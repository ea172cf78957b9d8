/** The change log: a table with a row for each insert, update and delete, in commit order. */
package io.feedberg.changelog;
