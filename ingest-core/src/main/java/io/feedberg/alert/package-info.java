/** Tells webhooks what has changed, once. */
package io.feedberg.alert;
