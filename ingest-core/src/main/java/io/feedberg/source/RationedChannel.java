package io.feedberg.source;

import io.feedberg.config.FeedException;
import io.feedberg.config.Limits;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;

/** Lets only so much of a ZIP file be read while its list of members is built in memory. */
final class RationedChannel implements SeekableByteChannel {
  private final SeekableByteChannel file;
  private long left = Limits.ZIP_DIRECTORY_BYTES;

  RationedChannel(SeekableByteChannel file) {
    this.file = file;
  }

  void lift() {
    left = Long.MAX_VALUE;
  }

  @Override
  public int read(ByteBuffer target) throws IOException {
    int count = file.read(target);
    left -= Math.max(count, 0);
    if (left < 0) {
      throw new FeedException(
          "the ZIP file's list of members is larger than the limit of %d MiB"
              .formatted(Limits.ZIP_DIRECTORY_BYTES >> 20));
    }
    return count;
  }

  @Override
  public long position() throws IOException {
    return file.position();
  }

  @Override
  public SeekableByteChannel position(long position) throws IOException {
    file.position(position);
    return this;
  }

  @Override
  public long size() throws IOException {
    return file.size();
  }

  @Override
  public int write(ByteBuffer source) {
    throw new NonWritableChannelException();
  }

  @Override
  public SeekableByteChannel truncate(long size) {
    throw new NonWritableChannelException();
  }

  @Override
  public boolean isOpen() {
    return file.isOpen();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
