/** Fetches documents over HTTP, within the guards on addresses and credentials. */
package io.feedberg.source.http;
