/** The entries table's layout, its columns and their history. */
package io.feedberg.table;
