/** Opens the embedded catalog or a REST one, and creates tables in it. */
package io.feedberg.catalog;
