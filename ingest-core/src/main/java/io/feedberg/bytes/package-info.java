/** Arrays of bytes and numbers, for the loops that run once for each value. */
package io.feedberg.bytes;
