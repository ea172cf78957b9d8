/** Notices when a feed's fields change, against what has been usual for it. */
package io.feedberg.drift;
