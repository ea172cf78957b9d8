package io.feedberg.merge;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * An entry that is to be written.
 *
 * @param id the row's id, which for a known entry is the stored one
 * @param stored the row that it replaces, or null for an insert
 */
public record Change(String id, Version version, @Nullable StoredRow stored)
    implements Serializable {}
