package io.feedberg.spark;

import io.feedberg.merge.SourceDocument;
import io.feedberg.merge.Spool;
import io.feedberg.merge.SpooledDocument;
import io.feedberg.merge.Version;
import io.feedberg.poll.DocumentSink;
import io.feedberg.poll.FeedSplit;
import io.feedberg.poll.FileSplit;
import io.feedberg.poll.PollResult;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.iceberg.io.CloseableIterable;

/** Keeps what one task's poll reads in a spool, and then hands it to Spark piece by piece. */
final class SpoolingSink implements DocumentSink {
  private static final int CHUNK_BYTES = 1 << 20;

  private final Spool spool;
  private final List<SpooledDocument> documents = new ArrayList<>();
  private final List<PollResult> finished = new ArrayList<>();
  private final long firstNumber;
  private long chunks;

  /** Documents and chunks are numbered after those of all tasks with a lower number. */
  SpoolingSink(Spool spool, int task) {
    this.spool = spool;
    this.firstNumber = (long) task << Integer.SIZE;
  }

  @Override
  public Staging open() {
    return spool.stage(this::add);
  }

  private synchronized void add(SpooledDocument spooled) {
    documents.add(spooled);
  }

  @Override
  public synchronized void finish(PollResult polled) {
    finished.add(polled);
  }

  /** Iterators are chained here, because a flattened stream's would hold a whole document. */
  synchronized Iterator<Fetched> pack(FeedSplit.Remainder remainder, List<FileSplit.Result> files) {
    boolean hasRejects =
        documents.stream().anyMatch(spooled -> spooled.rejects().findAny().isPresent());
    List<Iterable<Fetched>> pieces = new ArrayList<>();
    pieces.add(
        List.of(
            new Fetched.TaskSummary(
                finished,
                documents.stream().map(this::numbered).toList(),
                remainder,
                files,
                hasRejects)));
    for (SpooledDocument spooled : documents) {
      pieces.add(() -> spooled.rejects().<Fetched>map(Fetched.Rejected::new).iterator());
      pieces.add(() -> chunks(spooled));
    }
    return CloseableIterable.concat(pieces.stream().map(CloseableIterable::withNoopClose).toList())
        .iterator();
  }

  private SourceDocument numbered(SpooledDocument spooled) {
    SourceDocument read = spooled.document();
    return new SourceDocument(
        read.feed(),
        read.name(),
        read.delivery(),
        read.key(),
        read.schema(),
        read.fields(),
        read.entries(),
        read.fetched(),
        firstNumber + read.order());
  }

  private Iterator<Fetched> chunks(SpooledDocument spooled) {
    SourceDocument document = numbered(spooled);
    Iterator<Version> versions = spooled.versions().iterator();
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return versions.hasNext();
      }

      @Override
      public Fetched next() {
        List<Version> carried = new ArrayList<>();
        for (long bytes = 0; bytes < CHUNK_BYTES && versions.hasNext(); ) {
          Version version = versions.next();
          byte[] body = version.body().bytes();
          carried.add(
              new Version(
                  document, version.identity(), new Version.Carried(body), version.isDeletion()));
          bytes += body.length;
        }
        return new Fetched.RecordChunk(document, firstNumber + chunks++, carried);
      }
    };
  }
}
