/** Plans and writes a merge in this process, on iceberg-core. */
package io.feedberg.merge.local;
