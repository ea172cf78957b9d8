/** Copies tables to another catalog. */
package io.feedberg.admin.copy;
