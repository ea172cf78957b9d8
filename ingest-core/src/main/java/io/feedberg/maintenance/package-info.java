/** Keeps the number of files, manifests and snapshots bounded. It never changes a row. */
package io.feedberg.maintenance;
