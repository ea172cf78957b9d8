package io.feedberg.conform;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a document once all of it has passed.
 *
 * @param entries all that it holds, the filtered and the rejected among them
 * @param filtered those outside the window
 * @param oldest the earliest publication time, before filtering
 * @param notes warnings about settings that do not seem to suit the document, one line each
 */
public record Conformed(
    DocumentSchema schema,
    long entries,
    long filtered,
    @Nullable Instant oldest,
    @Nullable Instant newest,
    FieldCounts counts,
    List<String> notes) {}
