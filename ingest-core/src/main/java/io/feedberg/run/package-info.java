/**
 * A run from start to end. {@link io.feedberg.run.Ingest} is the library's entry point, and {@link
 * io.feedberg.run.IngestRun} shows the whole run in one method.
 */
package io.feedberg.run;
