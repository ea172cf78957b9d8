package io.feedberg.storage.sorted;

import java.nio.ByteBuffer;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * How one kind of entry is stored.
 *
 * @param writer puts the key first, as a long
 */
public record EntryLayout<T>(
    String blobType, int width, BiConsumer<T, ByteBuffer> writer, Function<ByteBuffer, T> reader) {}
