/**
 * S3, Google Cloud Storage and Azure. A cloud's library is loaded only when a location names it.
 */
package io.feedberg.storage.cloud;
