/** The key index, by which the local engine finds a row without scanning the table. */
package io.feedberg.merge.index;
