/** Reads and writes Parquet's files, column chunks and pages, without Hadoop. */
package io.feedberg.storage.parquet;
