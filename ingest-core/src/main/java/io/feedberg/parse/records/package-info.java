/**
 * Vendors' record files: CSV and TSV, JSON in its several layouts, XML, workbooks and Parquet. All
 * streamed.
 */
package io.feedberg.parse.records;
