package io.feedberg.conform;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * An entry that was rejected.
 *
 * @param raw its fields, as JSON
 * @param id null where its key cannot be read
 */
public record Reject(String position, String raw, String reason, @Nullable String id)
    implements Serializable {}
