/**
 * What earlier runs have read: the delivery log, which is data, and the feeds table, which is a
 * cache. {@link io.feedberg.state.ReadPolicy} says from both whether something must be read.
 */
package io.feedberg.state;
