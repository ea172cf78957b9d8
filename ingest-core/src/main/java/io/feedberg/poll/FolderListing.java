package io.feedberg.poll;

import io.feedberg.config.Feed;
import io.feedberg.source.ListedFile;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;

/**
 * What one feed's folder held.
 *
 * @param found its files
 * @param files the same, with each ZIP file replaced by its members, or left out if they are loaded
 */
public record FolderListing(
    String name, Feed feed, Instant listed, List<ListedFile> found, List<ListedFile> files)
    implements Serializable {}
