/** Proposes a feed's settings and contract from its source, and writes them down. */
package io.feedberg.admin.init;
