/** What runs have done: the run log and the rejects. */
package io.feedberg.runlog;
