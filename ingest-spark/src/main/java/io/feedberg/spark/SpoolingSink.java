package io.feedberg.spark;

import io.feedberg.merge.Spool;
import io.feedberg.merge.SpooledDocument;
import io.feedberg.merge.Version;
import io.feedberg.poll.DocumentSink;
import io.feedberg.poll.FeedSplit;
import io.feedberg.poll.PollResult;
import io.feedberg.run.RejectTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.iceberg.io.CloseableIterable;

/** Keeps what one task's poll reads in a spool, and then hands it to Spark piece by piece. */
final class SpoolingSink implements DocumentSink {
  private static final int CHUNK_BYTES = 1 << 20;

  private final Spool spool;
  private final List<SpooledDocument> loads = new ArrayList<>();
  private final List<PollResult> finished = new ArrayList<>();
  private long chunks;

  SpoolingSink(Spool spool) {
    this.spool = spool;
  }

  @Override
  public Staging open() {
    return spool.stage(this::add);
  }

  private synchronized void add(SpooledDocument load) {
    loads.add(load);
  }

  @Override
  public synchronized void finish(PollResult polled) {
    finished.add(polled);
  }

  synchronized List<PollResult> finished() {
    return List.copyOf(finished);
  }

  /** Iterators are chained here, because a flattened stream's would hold a whole document. */
  synchronized Iterator<Fetched> pack(String runId, List<FeedSplit.Listed> listed) {
    Map<String, Fetched.Contents> contents = new HashMap<>();
    loads.stream()
        .filter(load -> load.size() > 0)
        .collect(Collectors.groupingBy(load -> load.origin().feed()))
        .forEach((feed, ofFeed) -> contents.put(feed, Fetched.Contents.of(ofFeed)));
    boolean hasRejects = loads.stream().anyMatch(load -> load.rejects().findAny().isPresent());
    List<Iterable<Fetched>> pieces = new ArrayList<>();
    pieces.add(List.of(new Fetched.TaskSummary(finished, contents, listed, hasRejects)));
    for (SpooledDocument load : loads) {
      pieces.add(() -> rejects(runId, load));
      pieces.add(() -> chunks(load));
    }
    return CloseableIterable.concat(pieces.stream().map(CloseableIterable::withNoopClose).toList())
        .iterator();
  }

  private static Iterator<Fetched> rejects(String runId, SpooledDocument load) {
    return load.rejects()
        .<Fetched>map(
            reject -> new Fetched.Rejection(RejectTable.Rejected.of(runId, load.origin(), reject)))
        .iterator();
  }

  private Iterator<Fetched> chunks(SpooledDocument load) {
    Iterator<Version> versions = load.versions().iterator();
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
              new Version(load.origin(), version.identity(), new Version.Carried(body), null));
          bytes += body.length;
        }
        return new Fetched.RecordChunk(load.origin().feed(), chunks++, carried);
      }
    };
  }
}
